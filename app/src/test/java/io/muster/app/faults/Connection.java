package io.muster.app.faults;

import static io.muster.app.faults.World.SECOND;

import io.muster.agent.SimulatedHost;
import io.muster.controller.AgentLink;
import io.muster.controller.AgentSessions;
import io.muster.protocol.Json;
import io.muster.protocol.Notice;
import io.muster.protocol.Order;

/**
 * One stream between an agent and a controller, with messages in their real encoding. As over TLS, it keeps their order,
 * and loses one only by breaking. Each end learns of a break in its own time, so an old stream may outlast the next.
 */
final class Connection implements AgentLink {
    private final World world;
    private final Leader leader;
    private final Outpost outpost;
    private final SimulatedHost.Agent agent;
    private final Line up;
    private final Line down;
    private final AgentSessions.Session session;
    private boolean broken;
    private boolean losesNotices;
    private boolean losesOrders;

    Connection(World world, Leader leader, Outpost outpost, SimulatedHost.Agent agent) {
        this.world = world;
        this.leader = leader;
        this.outpost = outpost;
        this.agent = agent;
        up = leader.line();
        down = new Line(world, () -> 0);
        session = leader.controller().agents().open(outpost.name(), this).orElseThrow();
        leader.accept(this);
    }

    void tell(Notice notice) {
        byte[] sent = Json.encode(notice);
        Runnable arrival = () -> {
            if (!losesNotices && leader.isAlive()) {
                world.note(leader, "hears from " + outpost.name() + ": " + words(notice));
                session.receive(Json.decode(sent, Notice.class));
            }
        };
        carry(up, arrival);
        if (!(notice instanceof Notice.Hello) && world.strikes(Fault.MESSAGE_REPEATED, outpost.name())) {
            world.after(world.between(0, 30 * SECOND), () -> carry(up, arrival));
        }
    }

    @Override
    public void send(Order order) {
        if (!broken && world.strikes(Fault.CRASH_BETWEEN_ORDERS, leader)) {
            leader.die();
        }
        byte[] sent = Json.encode(order);
        Runnable arrival = () -> {
            if (!losesOrders && agent.isAlive()) {
                world.note(outpost.name(), "is told by " + leader + ": " + words(order));
                outpost.heard(order);
                agent.obey(Json.decode(sent, Order.class));
            }
        };
        carry(down, arrival);
        if (world.strikes(Fault.MESSAGE_REPEATED, leader)) {
            carry(down, arrival);
        }
    }

    @Override
    public void close(String why) {
        cut();
    }

    /** What is under way may still arrive. */
    void cut() {
        if (broken) {
            return;
        }
        broken = true;
        losesNotices = world.chance(0.5);
        losesOrders = world.chance(0.5);
        up.add(timeToNotice(), () -> {
            if (leader.isAlive()) {
                session.closed();
            }
        });
        down.add(timeToNotice(), () -> outpost.lost(agent));
    }

    private void carry(Line line, Runnable arrival) {
        if (!broken && world.strikes(Fault.MESSAGE_LOST, outpost.name())) {
            cut();
        }
        if (!broken) {
            line.add(world.between(0, world.strikes(Fault.MESSAGE_LATE, outpost.name()) ? 8 * SECOND : 10), arrival);
        }
    }

    private long timeToNotice() {
        return world.between(0, world.chance(0.3) ? 10 * SECOND : 20);
    }

    private static Object words(Object message) {
        return switch (message) {
            case Order.Launch launch -> "Launch " + launch.job().attempt();
            case Order.Steer steer -> "Steer " + steer.attempt() + (steer.stop() == null ? "" : " to stop");
            case Notice.Hello hello ->
                "Hello, running " + hello.running() + ", finished "
                        + hello.finished().stream()
                                .map(Notice.Finished::attempt)
                                .toList();
            case Notice.Finished finished -> "Finished " + finished.attempt();
            case Notice.Exited exited -> "Exited " + exited.attempt();
            case Order.Go _, Order.Release _, Notice.Prepared _ -> message;
            default -> message.getClass().getSimpleName();
        };
    }
}
