package io.muster.app.faults;

import static io.muster.app.faults.World.MINUTE;
import static io.muster.app.faults.World.SECOND;

import io.muster.agent.SimulatedHost;
import io.muster.protocol.Order;

/** A node as the network has it: its agent is restarted when it dies, and dials until a controller answers. */
final class Outpost {
    private final World world;
    private final Head head;
    private final SimulatedHost host;
    private final String name;
    private Connection connection;
    private long cutOffUntil;
    private long highestEpoch;

    /** For how long it has been kept from the controllers, since one last answered it. */
    private long away;

    Outpost(Head head, String name) {
        this.head = head;
        this.name = name;
        world = head.world;
        host = new SimulatedHost(world, head.witness, name, this::agentDied);
        startAgent();
    }

    String name() {
        return name;
    }

    boolean isClean() {
        return host.isClean();
    }

    /** Called every few seconds. */
    void tempt() {
        if (world.strikes(Fault.PARTITION, name)) {
            cutOffUntil = Math.max(cutOffUntil, world.now() + outage());
            hangUp();
        }
        host.tempt();
    }

    void heard(Order order) {
        if (order instanceof Order.Configure && world.now() >= cutOffUntil) {
            away = 0;
            head.witness.nodeIsBack(name);
        }
    }

    void lost(SimulatedHost.Agent agent) {
        if (agent.isAlive()) {
            agent.disconnected();
            dial(agent);
        }
    }

    private void agentDied() {
        hangUp();
        world.after(outage(), this::startAgent);
    }

    private void startAgent() {
        dial(host.startAgent());
    }

    private void dial(SimulatedHost.Agent agent) {
        world.after(Math.max(cutOffUntil - world.now(), 0) + world.between(100, 3 * SECOND), () -> {
            if (agent.isAlive()) {
                head.dial()
                        .filter(leader -> world.now() >= cutOffUntil && isCurrent(leader))
                        .ifPresentOrElse(leader -> connect(leader, agent), () -> dial(agent));
            }
        });
    }

    private boolean isCurrent(Leader leader) {
        return leader.epoch() >= highestEpoch || world.has(Flaw.OLD_LEADER_OBEYED);
    }

    private void connect(Leader leader, SimulatedHost.Agent agent) {
        highestEpoch = leader.epoch();
        connection = new Connection(world, leader, this, agent);
        agent.connected(connection::tell);
    }

    private void hangUp() {
        if (connection != null) {
            connection.cut();
        }
    }

    /** Half the timeout is left for finding the controller again. A node that is away for longer may lose its jobs. */
    private long outage() {
        long length = world.chance(0.1) ? world.between(2 * MINUTE, 5 * MINUTE) : world.between(SECOND, 25 * SECOND);
        away += length;
        if (away > head.layout.settings().nodeTimeout().toMillis() / 2) {
            head.witness.nodeFailed(name);
        }
        return length;
    }
}
