package io.muster.agent;

import static io.muster.app.faults.World.MINUTE;

import io.muster.agent.gpu.GpuKeeper;
import io.muster.app.faults.Fault;
import io.muster.app.faults.Flaw;
import io.muster.app.faults.Line;
import io.muster.app.faults.Witness;
import io.muster.app.faults.World;
import io.muster.core.api.Settings;
import io.muster.core.gpu.GpuNotice;
import io.muster.core.gpu.GpuOrder;
import io.muster.core.job.Attempt;
import io.muster.core.job.Exit;
import io.muster.core.job.Report;
import io.muster.core.job.SignalTarget;
import io.muster.core.job.Usage;
import io.muster.core.node.Endpoint;
import io.muster.core.node.NodeFacts;
import io.muster.core.node.NodeLoad;
import io.muster.core.value.MemorySize;
import io.muster.core.value.Signal;
import io.muster.protocol.Notice;
import io.muster.protocol.Order;
import java.lang.reflect.Proxy;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A machine on which the real {@link NodeAgent} runs and crashes. What lies behind its {@link Launcher}, the spool and
 * the shepherds, is simulated step by step, and outlives it. It is in this package to reach those two.
 */
public final class SimulatedHost {
    private static final NodeLoad LOAD = new NodeLoad(0, MemorySize.ZERO);

    final World world;
    final Witness witness;
    final String name;

    private final Runnable agentDied;
    private final Map<Attempt, SimulatedShepherd> spool = new LinkedHashMap<>();
    private Agent agent;
    private int boots;
    private long clockAhead;

    public SimulatedHost(World world, Witness witness, String name, Runnable agentDied) {
        this.world = world;
        this.witness = witness;
        this.name = name;
        this.agentDied = agentDied;
    }

    public Agent startAgent() {
        world.note(name, "starts its agent");
        if (world.has(Flaw.RESTART_TAKEN_FOR_REBOOT)) {
            boots++;
        }
        agent = new Agent();
        agent.logic.recover(List.copyOf(spool.keySet()));
        return agent;
    }

    public boolean isClean() {
        return agent.alive && agent.logic.isIdle() && spool.isEmpty();
    }

    /** Called every few seconds. */
    public void tempt() {
        mayCrash(Fault.AGENT_CRASH);
        if (world.strikes(Fault.NODE_CLOCK_JUMPS, name)) {
            clockAhead += world.between(-90 * MINUTE, 90 * MINUTE);
        }
        if (!spool.isEmpty() && world.strikes(Fault.SHEPHERD_KILLED, name)) {
            world.oneOf(List.copyOf(spool.values())).die();
        }
        if (world.strikes(Fault.REBOOT, name)) {
            reboot();
        }
    }

    Instant clock() {
        return world.clock(clockAhead);
    }

    void mayCrash(Fault fault) {
        if (agent.alive && world.strikes(fault, name)) {
            agent.die();
        }
    }

    /** Nothing in the spool is synced, so any part of it may be gone. */
    private void reboot() {
        witness.nodeFailed(name);
        boots++;
        agent.die();
        spool.values().forEach(SimulatedShepherd::die);
        spool.values().removeIf(_ -> world.chance(0.5));
    }

    /** One process of the agent. Once it is dead, nothing that it does has any effect. */
    public final class Agent implements Launcher {
        private final NodeFacts facts = new NodeFacts(
                "boot " + boots, name, "x86_64", "Linux", "test", "polling", clock(), clock(), false, Endpoint.UNKNOWN);
        private final NodeAgent logic = new NodeAgent(
                () -> facts, this, noSteps(), (_, _) -> {}, new SoundGpus(), task -> world.after(0, task));
        private final Set<Attempt> launched = new HashSet<>();
        private boolean alive = true;

        public boolean isAlive() {
            return alive;
        }

        public void connected(Consumer<Notice> stream) {
            logic.connected(
                    notice -> {
                        if (alive) {
                            stream.accept(notice);
                        }
                    },
                    LOAD);
        }

        public void disconnected() {
            logic.disconnected();
        }

        public void obey(Order order) {
            if (world.has(Flaw.LAUNCH_NOT_DEDUPLICATED)
                    && order instanceof Order.Launch launch
                    && !launched.add(launch.job().attempt())) {
                new SimulatedShepherd(SimulatedHost.this, launch).go();
            }
            logic.obey(order);
        }

        @Override
        public Taken start(Order.Launch launch, Consumer<Notice> news) {
            var link = new Link(launch.job().attempt(), news);
            world.after(world.between(1, world.chance(0.1) ? 5000 : 50), () -> link.handOver(launch));
            return new Taken(link, null, null);
        }

        @Override
        public Taken find(Attempt attempt, Consumer<Notice> news) {
            var link = new Link(attempt, news);
            SimulatedShepherd found = spool.get(attempt);
            Notice.Finished last = found.exitRecord();
            if (last == null) {
                link.follow(found);
            }
            return new Taken(link, null, last);
        }

        @Override
        public void forget(Attempt attempt) {
            world.after(world.between(1, 50), () -> {
                mayCrash(Fault.AGENT_CRASH_BEFORE_FORGETTING);
                if (alive) {
                    spool.remove(attempt);
                }
            });
        }

        private void die() {
            if (alive) {
                alive = false;
                agentDied.run();
            }
        }

        /** Goes through the phases of a {@link ShepherdLink}. */
        private final class Link implements Shepherd {
            private final Attempt attempt;
            private final Consumer<Notice> news;
            private final Line line = new Line(world, () -> 0);
            private SimulatedShepherd shepherd;
            private boolean abandoned;
            private boolean go;

            Link(Attempt attempt, Consumer<Notice> news) {
                this.attempt = attempt;
                this.news = news;
            }

            void handOver(Order.Launch launch) {
                mayCrash(Fault.AGENT_CRASH_BEFORE_SPOOL_WRITE);
                if (alive && !abandoned) {
                    follow(spool.computeIfAbsent(attempt, _ -> new SimulatedShepherd(SimulatedHost.this, launch)));
                    mayCrash(Fault.AGENT_CRASH_AFTER_SPOOL_WRITE);
                }
            }

            void follow(SimulatedShepherd found) {
                shepherd = found;
                found.listen(this::pass);
                if (go) {
                    found.go();
                }
            }

            @Override
            public void go() {
                go = true;
                if (alive && shepherd != null) {
                    shepherd.go();
                }
            }

            @Override
            public void steer(Order.Steer steer) {
                if (steer.stop() != null) {
                    end(Signal.TERM);
                }
            }

            @Override
            public void send(Signal signal, SignalTarget target) {
                throw new UnsupportedOperationException("no simulated user sends signals");
            }

            @Override
            public void kill() {
                end(Signal.KILL);
            }

            private void end(Signal signal) {
                if (alive && shepherd != null) {
                    shepherd.stop(signal);
                } else if (!abandoned) {
                    abandoned = true;
                    pass(new Notice.Finished(
                            attempt,
                            new Report.Exited(new Exit(0, signal.number()), Usage.NONE, true, false, clock())));
                }
            }

            private void pass(Notice notice) {
                line.add(world.between(0, 20), () -> {
                    mayCrash(Fault.AGENT_CRASH_BEFORE_REPORT);
                    if (alive) {
                        news.accept(notice);
                    }
                });
            }
        }
    }

    /** Steps have a simulation of their own. With no tenancy, nothing that returns a value is asked of them. */
    private static NodeSteps noSteps() {
        return (NodeSteps) Proxy.newProxyInstance(
                NodeSteps.class.getClassLoader(), new Class<?>[] {NodeSteps.class}, (_, _, _) -> null);
    }

    private final class SoundGpus implements GpuKeeper {
        @Override
        public void start() {}

        @Override
        public void connect(Consumer<Notice> line, Function<List<GpuNotice>, Notice> hello) {
            var whole = (Notice.Hello) hello.apply(List.of());
            line.accept(
                    world.has(Flaw.ENDINGS_NOT_REPEATED)
                            ? new Notice.Hello(whole.version(), whole.facts(), LOAD, whole.running(), List.of())
                            : whole);
        }

        @Override
        public void configure(Settings settings) {}

        @Override
        public void obey(GpuOrder order) {}
    }
}
