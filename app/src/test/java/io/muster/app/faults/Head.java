package io.muster.app.faults;

import static io.muster.app.faults.World.MINUTE;
import static io.muster.app.faults.World.SECOND;

import io.muster.controller.store.Store;
import io.muster.core.api.Layout;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What outlives a controller: the store, the lease on it, the clock, and whoever starts the next one. */
final class Head {
    final World world;
    final Witness witness;
    final Store store;
    final Layout layout;

    private final List<Leader> living = new ArrayList<>();
    private Leader latest;
    private long epoch;
    private long clockAhead;
    private long fullUntil;

    Head(World world, Witness witness, Store store, Layout layout) {
        this.world = world;
        this.witness = witness;
        this.store = store;
        this.layout = layout;
        elect();
    }

    Instant clock() {
        return world.clock(clockAhead);
    }

    long epoch() {
        return epoch;
    }

    boolean isFull() {
        return world.now() < fullUntil;
    }

    /** A controller that takes a connection now. It need not be the one that leads. */
    Optional<Leader> dial() {
        List<Leader> awake = living.stream().filter(Leader::isAwake).toList();
        return awake.isEmpty() ? Optional.empty() : Optional.of(world.oneOf(awake));
    }

    void died(Leader leader) {
        living.remove(leader);
        if (leader == latest) {
            world.after(outage(), this::elect);
        }
    }

    /** Called every few seconds. */
    void tempt() {
        if (world.strikes(Fault.DISK_FULL, "store")) {
            fullUntil = Math.max(fullUntil, world.now() + outage());
        }
        if (world.strikes(Fault.CLOCK_JUMPS_AHEAD, "controller")) {
            clockAhead += jump();
            witness.clockJumped();
        }
        if (world.strikes(Fault.CLOCK_JUMPS_BACK, "controller")) {
            clockAhead -= jump();
        }
        if (!latest.isAwake()) {
            return;
        }
        if (world.strikes(Fault.CONTROLLER_CRASH, latest)) {
            latest.die();
        } else if (world.strikes(Fault.CONTROLLER_FREEZE, latest)) {
            latest.freeze(outage());
        } else if (world.strikes(Fault.TAKEOVER_FROM_FROZEN_LEADER, latest)) {
            depose(latest);
        }
    }

    /** The old leader wakes after its successor has begun, and lingers until it hears of that. */
    private void depose(Leader old) {
        long takeover = world.between(5 * SECOND, 10 * SECOND);
        long frozen = takeover + outage();
        old.freeze(frozen);
        world.after(takeover, () -> {
            if (old == latest && living.contains(old)) {
                elect();
            }
        });
        world.after(frozen + world.between(SECOND, 20 * SECOND), old::die);
    }

    private void elect() {
        latest = new Leader(this, ++epoch);
        living.add(latest);
        latest.start();
    }

    /** Some outlast the node timeout. */
    private long outage() {
        return world.chance(0.25) ? world.between(MINUTE, 4 * MINUTE) : world.between(100, 15 * SECOND);
    }

    private long jump() {
        return world.between(SECOND, world.oneOf(List.of(10 * SECOND, 5 * MINUTE, 90 * MINUTE)));
    }
}
