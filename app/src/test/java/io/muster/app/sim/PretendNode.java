package io.muster.app.sim;

import io.muster.controller.AgentLink;
import io.muster.controller.AgentSessions;
import io.muster.core.gpu.GpuGate;
import io.muster.core.job.Attempt;
import io.muster.core.job.Exit;
import io.muster.core.job.Report;
import io.muster.core.job.Usage;
import io.muster.core.node.Endpoint;
import io.muster.core.node.NodeFacts;
import io.muster.core.node.NodeLoad;
import io.muster.core.value.MemorySize;
import io.muster.protocol.Json;
import io.muster.protocol.Notice;
import io.muster.protocol.Order;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A node whose jobs have no processes: each runs until it is stopped, or until the test ends it. Messages pass through their real encoding. */
public final class PretendNode {
    private final String name;
    private final SimulatedEngine engine;
    private final Map<Attempt, Order.Launch> running = new LinkedHashMap<>();
    private final Map<Attempt, Report> finished = new LinkedHashMap<>();
    private final List<Order> orders = new ArrayList<>();
    private final PretendGpus gpus = new PretendGpus(notice -> tell(new Notice.OfGpus(notice)));
    private AgentSessions.Session session;
    private int boots;
    private boolean stubborn;

    PretendNode(String name, SimulatedEngine engine) {
        this.name = name;
        this.engine = engine;
    }

    public String name() {
        return name;
    }

    public PretendGpus gpus() {
        return gpus;
    }

    /** Everything that the controller has told it about jobs. */
    public List<Order> orders() {
        return orders;
    }

    public List<Order.Launch> running() {
        return List.copyOf(running.values());
    }

    /** From now on its jobs outlive a stop, until the test ends them. */
    public void ignoreStops() {
        stubborn = true;
    }

    public void disconnect() {
        AgentSessions.Session old = session;
        session = null;
        if (old != null) {
            old.closed();
        }
    }

    /** Loses its jobs and its memory of them. */
    public void reboot() {
        disconnect();
        running.clear();
        finished.clear();
        boots++;
    }

    void dropSession() {
        session = null;
    }

    void connect(AgentSessions sessions) {
        var link = new AgentLink() {
            @Override
            public void send(Order order) {
                engine.run(() -> obey(Json.decode(Json.encode(order), Order.class)));
            }

            @Override
            public void close(String why) {
                disconnect();
            }
        };
        session = sessions.open(name, link).orElseThrow();
        tell(new Notice.Hello(
                Notice.VERSION,
                new NodeFacts(
                        "boot " + boots,
                        "localhost",
                        "x86_64",
                        "Linux",
                        "test",
                        "polling",
                        engine.now,
                        engine.now,
                        false,
                        Endpoint.UNKNOWN),
                new NodeLoad(0.5, new MemorySize(1000)),
                List.copyOf(running.keySet()),
                finished.entrySet().stream()
                        .map(each -> new Notice.Finished(each.getKey(), each.getValue()))
                        .toList(),
                gpus.open()));
    }

    public void finish(Attempt attempt, Report report) {
        running.remove(attempt);
        finished.put(attempt, report);
        tell(new Notice.Finished(attempt, report));
    }

    private void obey(Order order) {
        if (session == null) {
            return;
        }
        if (!(order instanceof Order.Configure || order instanceof Order.ForGpus)) {
            orders.add(order);
        }
        switch (order) {
            case Order.Launch launch -> launch(launch);
            case Order.ForGpus(var forGpus) -> gpus.obey(forGpus);
            case Order.Steer steer
            when steer.stop() != null && !stubborn && !finished.containsKey(steer.attempt()) ->
                finish(
                        steer.attempt(),
                        running.containsKey(steer.attempt())
                                ? new Report.Exited(new Exit(0, 15), Usage.NONE, true, false, engine.now)
                                : new Report.Lost("it never started"));
            case Order.Release(var attempt) -> {
                running.remove(attempt);
                finished.remove(attempt);
            }
            case Order.Steer _, Order.Send _, Order.Configure _, Order.Go _, Order.ForSteps _, Order.Reboot _ -> {}
        }
    }

    private void launch(Order.Launch launch) {
        Attempt attempt = launch.job().attempt();
        GpuGate gate = launch.gpuGate();
        if (gate == null
                || gpus.gate(attempt, launch.job().shareOn(name).resources().gpus())) {
            running.put(attempt, launch);
            if (gate != null && gate.announce()) {
                tell(new Notice.Prepared(attempt));
            }
        }
    }

    public void tell(Notice notice) {
        if (session != null) {
            session.receive(Json.decode(Json.encode(notice), Notice.class));
        }
    }
}
