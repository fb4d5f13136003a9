package io.muster.controller;

import io.muster.controller.store.Store;
import io.muster.core.gpu.GpuChange;
import io.muster.core.job.Attempt;
import io.muster.core.job.Job;
import io.muster.core.job.JobId;
import io.muster.core.job.JobState;
import io.muster.core.job.Payload;
import io.muster.core.job.SignalTarget;
import io.muster.core.login.Logins;
import io.muster.core.node.Node;
import io.muster.core.node.Reboot;
import io.muster.core.rules.Change;
import io.muster.core.state.ClusterState;
import io.muster.core.step.JobCredential;
import io.muster.core.step.StepId;
import io.muster.core.upkeep.Upkeep;
import io.muster.core.value.Bytes;
import io.muster.protocol.Order;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns committed state into orders. It remembers only what each connected agent has been told, and learns that
 * afresh from every hello. All calls come from one thread, in the order of the commits.
 */
final class Dispatcher {
    private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);
    private static final Payload NO_SCRIPT = new Payload(Bytes.EMPTY, Bytes.EMPTY, Bytes.EMPTY);

    private final Store store;
    private final Seals seals;
    private final Map<String, Peer> peers = new HashMap<>();

    /** For each script that may be waiting for its job's prologs, the nodes whose own has passed. */
    private final Map<Attempt, Set<String>> prepared = new HashMap<>();

    private final Consumer<Attempt> admit;

    private ClusterState state;

    /** {@code admit} records that an attempt's nodes are all prepared. */
    Dispatcher(ClusterState state, Store store, Seals seals, Consumer<Attempt> admit) {
        this.admit = admit;
        this.state = state;
        this.store = store;
        this.seals = seals;
    }

    void committed(ClusterState next, List<Change> changes) {
        boolean reconfigured = !next.settings().equals(state.settings());
        state = next;
        if (reconfigured) {
            peers.values().forEach(peer -> peer.link.send(new Order.Configure(next.settings())));
        }
        steerGpus(changes);
        var aligned = new HashSet<Attempt>();
        for (Change change : changes) {
            if (change instanceof Change.OfJob(var job) && job.run().isPresent() && aligned.add(job.attempt())) {
                alignAll(job);
            } else if (change instanceof Change.Signalled(var job, var signal, var target)) {
                List<String> nodes = job.nodesHeld();
                for (String node : target == SignalTarget.SCRIPT ? List.of(firstNode(job)) : nodes) {
                    send(node, new Order.Send(job.attempt(), signal, target));
                }
            } else if (change instanceof Change.OfNode(var node, var status) && status.rebooting()) {
                rebootIfIssued(node);
            } else if (change instanceof Change.StepSignalled(var job, var step, var signal, var by)) {
                send(firstNode(job), new Order.SendToStep(new StepId(job.attempt(), step), signal, by));
            }
        }
    }

    /** Brings a node that has said hello into line: first what it must drop, then what it should be running. */
    void attach(String node, AgentLink link, List<Attempt> known) {
        var peer = new Peer(node, link, new HashMap<>());
        peers.put(node, peer);
        link.send(new Order.Configure(state.settings()));
        if (state.fleet().knows(node)) {
            link.send(new Order.ForGpus(state.fleet().bay(node).steer()));
        }
        for (Attempt attempt : known) {
            peer.told.put(attempt, Optional.empty());
            align(peer, attempt, job -> seals.credentialOf(state, job));
        }
        Node now = state.nodes().get(node);
        for (JobId id : now == null ? Set.<JobId>of() : now.tenants().keySet()) {
            Job tenant = state.jobs().get(id);
            align(peer, tenant.attempt(), job -> seals.credentialOf(state, job));
            goIfPrepared(tenant);
        }
        rebootIfIssued(node);
    }

    void detach(String node, AgentLink link) {
        peers.computeIfPresent(node, (_, peer) -> peer.link.equals(link) ? null : peer);
    }

    void prepared(String node, Attempt attempt) {
        Job job = state.holding(node, attempt);
        if (job != null && (waitsForOthers(job) || job.atGate())) {
            prepared.computeIfAbsent(attempt, _ -> new HashSet<>()).add(node);
            goIfPrepared(job);
        }
    }

    private void rebootIfIssued(String name) {
        Node node = state.nodes().get(name);
        Reboot reboot = node == null ? null : node.status().reboot();
        Upkeep.Reboots how = state.settings().upkeep().reboots();
        if (reboot != null && reboot.issuedAt() != null && how != null) {
            send(name, new Order.Reboot(reboot.issuedAt(), how));
        }
    }

    private void goIfPrepared(Job job) {
        Set<String> ready = prepared.get(job.attempt());
        if (ready != null
                && ready.size() == job.run().orElseThrow().allocation().shares().size()) {
            if (job.atGate()) {
                admit.accept(job.attempt());
            }
            if (job.spec().hasScript()) {
                send(firstNode(job), new Order.Go(job.attempt()));
            }
        }
    }

    /** It comes before a commit's launches, so that a check is interrupted before a job meets it. */
    private void steerGpus(List<Change> changes) {
        var touched = new LinkedHashSet<String>();
        for (Change change : changes) {
            if (change instanceof Change.OfGpus(GpuChange.OfGpu(var gpu)) && gpu.node() != null) {
                touched.add(gpu.node());
            } else if (change instanceof Change.OfGpus(GpuChange.OfBay bay)) {
                touched.add(bay.node());
            } else if (change instanceof Change.OfGpus(GpuChange.Injected(var node, var order))) {
                send(node, new Order.ForGpus(order));
            }
        }
        touched.forEach(
                node -> send(node, new Order.ForGpus(state.fleet().bay(node).steer())));
    }

    private void alignAll(Job changed) {
        Attempt attempt = changed.attempt();
        var credentials = new HashMap<Attempt, JobCredential>(2);
        for (String node : changed.run().orElseThrow().allocation().nodes()) {
            Peer peer = peers.get(node);
            if (peer != null) {
                align(peer, attempt, job -> credentials.computeIfAbsent(attempt, _ -> seals.credentialOf(state, job)));
            }
        }
        if (state.holding(firstNode(changed), attempt) == null) {
            prepared.remove(attempt);
        }
    }

    private void align(Peer peer, Attempt attempt, Function<Job, JobCredential> credential) {
        Job job = state.holding(peer.node, attempt);
        if (job == null) {
            if (peer.told.remove(attempt) != null) {
                peer.link.send(new Order.Release(attempt));
            }
            return;
        }
        Order.Steer wanted = steer(job);
        if (!peer.told.containsKey(attempt) && wanted.stop() == null && !launch(peer, job, credential.apply(job))) {
            return;
        }
        if (!Optional.of(wanted).equals(peer.told.put(attempt, Optional.of(wanted)))) {
            peer.link.send(wanted);
        }
    }

    private boolean launch(Peer peer, Job job, JobCredential credential) {
        try {
            boolean script = job.hasScriptOn(peer.node);
            boolean prolog = state.settings().hooks().prolog() != null;
            Payload payload = script ? store.payload(job.payload()) : NO_SCRIPT;
            peer.link.send(new Order.Launch(
                    job,
                    payload,
                    state.settings().withLogins(Logins.NONE),
                    credential,
                    script && (prolog || job.atGate()) && waitsForOthers(job),
                    state.gateFor(job, job.shareOn(peer.node))));
            peer.told.put(job.attempt(), Optional.of(new Order.Steer(job.attempt(), false, null, null)));
            if (!prolog && !job.atGate() && prepared.containsKey(job.attempt())) {
                // The prolog was taken out of the settings while this node was away.
                prepared(peer.node, job.attempt());
            }
            return true;
        } catch (RuntimeException e) {
            // The rest of the commit's orders must still go out, and the agent's next hello brings this one up again.
            LOG.error("Job {} cannot be sent to its node", job.id(), e);
            peer.link.close("job " + job.id() + " cannot be sent");
            return false;
        }
    }

    private void send(String node, Order order) {
        Peer peer = peers.get(node);
        if (peer != null) {
            peer.link.send(order);
        }
    }

    private static boolean waitsForOthers(Job job) {
        return job.spec().hasScript()
                && job.run().orElseThrow().allocation().shares().size() > 1;
    }

    private static String firstNode(Job job) {
        return job.run().orElseThrow().allocation().first().node();
    }

    private static Order.Steer steer(Job job) {
        return new Order.Steer(
                job.attempt(),
                job.state() instanceof JobState.Suspended,
                job.run().orElseThrow().warned() ? job.spec().warning() : null,
                job.state() instanceof JobState.Completing completing ? completing.verdict() : null);
    }

    /** {@code told} has each attempt that the agent knows, with its last steer if that was sent on this stream. */
    private record Peer(String node, AgentLink link, Map<Attempt, Optional<Order.Steer>> told) {}
}
