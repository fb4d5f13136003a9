package io.muster.agent;

import static java.util.Objects.requireNonNull;

import io.muster.agent.gpu.GpuKeeper;
import io.muster.core.api.Settings;
import io.muster.core.catalog.UseReading;
import io.muster.core.cloud.Interruption;
import io.muster.core.job.Attempt;
import io.muster.core.job.Report;
import io.muster.core.job.Status;
import io.muster.core.job.Verdict;
import io.muster.core.node.NodeFacts;
import io.muster.core.node.NodeLoad;
import io.muster.protocol.Notice;
import io.muster.protocol.Order;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One node's part in the conversation with the controller. It owns no thread, clock or socket. */
final class NodeAgent {
    private static final Logger LOG = LoggerFactory.getLogger(NodeAgent.class);

    /** Runs the node check. */
    interface Checker {
        /** Does not block; each verdict comes by a later call. */
        void configure(Settings settings, Consumer<Notice.Checked> verdicts);
    }

    private final Supplier<NodeFacts> facts;
    private final Launcher launcher;
    private final NodeSteps steps;
    private final Checker checker;
    private final GpuKeeper gpus;
    private final Executor later;
    private final Map<Attempt, Stay> running = new LinkedHashMap<>();
    private final Map<Attempt, Notice.Finished> finished = new LinkedHashMap<>();
    private Notice.@Nullable Checked checked;
    private Notice.@Nullable Interrupted interrupted;
    private @Nullable Line controller;

    NodeAgent(
            Supplier<NodeFacts> facts,
            Launcher launcher,
            NodeSteps steps,
            Checker checker,
            GpuKeeper gpus,
            Executor later) {
        this.gpus = gpus;
        this.facts = facts;
        this.launcher = launcher;
        this.steps = steps;
        this.checker = checker;
        this.later = later;
    }

    /** Takes over an earlier agent's attempts. It comes before the first hello, which must list them. */
    synchronized void recover(List<Attempt> attempts) {
        var over = new ArrayList<Notice.Finished>();
        for (Attempt attempt : attempts) {
            Launcher.Taken taken = launcher.find(attempt, this::heard);
            admit(attempt, taken);
            if (taken.last() != null) {
                over.add(taken.last());
            }
        }
        steps.recovered();
        gpus.start();
        over.forEach(this::vacate);
    }

    /** Opens a new stream with a hello, which makes up for whatever an earlier one failed to carry. */
    synchronized void connected(Consumer<Notice> stream, NodeLoad load) {
        hangUp();
        var line = new Line(stream);
        controller = line;
        gpus.connect(
                line,
                open -> new Notice.Hello(
                        Notice.VERSION,
                        facts.get(),
                        load,
                        List.copyOf(running.keySet()),
                        List.copyOf(finished.values()),
                        open));
        running.values().forEach(stay -> stay.told.forEach(this::tell));
        if (checked != null) {
            tell(checked);
        }
        if (interrupted != null) {
            tell(interrupted);
        }
        steps.connected(line);
    }

    synchronized void disconnected() {
        hangUp();
        steps.connected(null);
    }

    synchronized void heartbeat(NodeLoad load, List<UseReading> readings) {
        tell(new Notice.Heartbeat(load, readings));
    }

    synchronized void interrupt(Interruption notice) {
        interrupted = new Notice.Interrupted(notice);
        tell(interrupted);
    }

    synchronized void report(Notice notice) {
        tell(notice);
    }

    synchronized boolean isIdle() {
        return running.isEmpty();
    }

    synchronized void obey(Order order) {
        switch (order) {
            case Order.Configure(var settings) -> {
                checker.configure(settings, this::checked);
                gpus.configure(settings);
            }
            case Order.Launch launch -> launch(launch);
            case Order.Go(var attempt) -> shepherd(attempt).ifPresent(Launcher.Shepherd::go);
            case Order.Steer steer -> steer(steer);
            case Order.Send(var attempt, var signal, var target) ->
                shepherd(attempt).ifPresent(shepherd -> shepherd.send(signal, target));
            case Order.Release(var attempt) -> release(attempt);
            case Order.Reboot _ -> throw new IllegalArgumentException("a reboot is the machine's business: " + order);
            case Order.ForSteps forSteps -> steps.obey(forSteps);
            case Order.ForGpus(var forGpus) -> gpus.obey(forGpus);
        }
    }

    /** Kills and forgets every attempt, for a node that has left the cluster. */
    synchronized void releaseAll() {
        List.copyOf(finished.keySet()).forEach(this::release);
        List.copyOf(running.keySet()).forEach(this::release);
    }

    private Optional<Launcher.Shepherd> shepherd(Attempt attempt) {
        return Optional.ofNullable(running.get(attempt)).map(stay -> stay.taken.shepherd());
    }

    private void launch(Order.Launch launch) {
        Attempt attempt = launch.job().attempt();
        if (!running.containsKey(attempt) && !finished.containsKey(attempt)) {
            admit(attempt, launcher.start(launch, this::heard));
        }
    }

    private void admit(Attempt attempt, Launcher.Taken taken) {
        running.put(attempt, new Stay(taken));
        if (taken.tenancy() != null) {
            steps.admit(taken.tenancy());
        }
    }

    private void steer(Order.Steer steer) {
        Stay stay = running.get(steer.attempt());
        if (stay != null) {
            // A job that a GPU has failed gets its warning signal in place of the SIGTERM that steps would be sent.
            if (steer.stop() != null && (steer.stop().blame() == null || steer.warning() == null)) {
                warnSteps(steer.attempt(), stay, steer.stop());
            }
            stay.taken.shepherd().steer(steer);
        } else if (steer.stop() != null && !finished.containsKey(steer.attempt())) {
            tell(new Notice.Finished(steer.attempt(), new Report.Lost("the node has no trace of the job")));
        }
    }

    private void release(Attempt attempt) {
        Stay stay = running.get(attempt);
        if (stay != null) {
            stay.released = true;
            warnSteps(attempt, stay, Verdict.of(Status.CANCELLED));
            stay.taken.shepherd().kill();
        } else if (finished.remove(attempt) != null) {
            launcher.forget(attempt);
        }
    }

    private void warnSteps(Attempt attempt, Stay stay, Verdict verdict) {
        if (!stay.stepsKnow) {
            stay.stepsKnow = true;
            steps.stopping(attempt, verdict);
        }
    }

    private synchronized void heard(Notice notice) {
        switch (notice) {
            case Notice.Prepared(var attempt) -> pass(attempt, notice);
            case Notice.Exited exited -> pass(exited.attempt(), notice);
            case Notice.Finished last -> vacate(last);
            default -> throw new IllegalArgumentException("not a shepherd's news: " + notice);
        }
    }

    private void pass(Attempt attempt, Notice notice) {
        Stay stay = running.get(attempt);
        if (stay != null && stay.told.add(notice)) {
            tell(notice);
        }
    }

    /** The result may be completed under the steps' own locks, so this one is then taken on another thread. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private void vacate(Notice.Finished last) {
        Stay stay = requireNonNull(running.get(last.attempt()));
        stay.stepsKnow = true;
        CompletableFuture<Void> vacated =
                stay.taken.tenancy() == null ? CompletableFuture.completedFuture(null) : steps.vacate(last.attempt());
        vacated.whenCompleteAsync(
                (_, failure) -> {
                    if (failure != null) {
                        LOG.error("Cannot wind up the steps of {}", last.attempt(), failure);
                    }
                    ended(stay, last);
                },
                vacated.isDone() ? Runnable::run : later);
    }

    /** A released attempt is reported too, since only this tells the controller that the node is clean. */
    private synchronized void ended(Stay stay, Notice.Finished last) {
        running.remove(last.attempt());
        if (stay.released) {
            launcher.forget(last.attempt());
        } else {
            finished.put(last.attempt(), last);
        }
        tell(last);
    }

    /** A failure is told every time, since an administrator may have resumed the node meanwhile. */
    private synchronized void checked(Notice.Checked verdict) {
        if (verdict.fault() != null || !verdict.equals(checked)) {
            checked = verdict;
            tell(verdict);
        }
    }

    private void tell(Notice notice) {
        if (controller != null) {
            controller.accept(notice);
        }
    }

    private void hangUp() {
        if (controller != null) {
            controller.cut();
            controller = null;
        }
    }

    /** An attempt that the node is not yet clean of. */
    private static final class Stay {
        final Launcher.Taken taken;

        /** Repeated after every hello. */
        final Set<Notice> told = new LinkedHashSet<>();

        /** The controller is done with it, so it is forgotten as soon as it ends. */
        boolean released;

        /** The steps need not be told again that it is ending. */
        boolean stepsKnow;

        Stay(Launcher.Taken taken) {
            this.taken = taken;
            stepsKnow = taken.tenancy() == null;
        }
    }

    /** One stream, with a lock of its own, so that steps can use it from any thread and under any lock. */
    private static final class Line implements Consumer<Notice> {
        private @Nullable Consumer<Notice> stream;

        Line(Consumer<Notice> stream) {
            this.stream = stream;
        }

        @Override
        public synchronized void accept(Notice notice) {
            if (stream != null) {
                stream.accept(notice);
            }
        }

        synchronized void cut() {
            stream = null;
        }
    }
}
