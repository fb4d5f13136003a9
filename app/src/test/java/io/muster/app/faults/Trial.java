package io.muster.app.faults;

import static io.muster.app.faults.World.MINUTE;
import static io.muster.app.faults.World.SECOND;

import io.muster.app.sim.SimulatedCluster;
import io.muster.controller.store.Store;
import io.muster.core.api.HistoryQuery;
import io.muster.core.api.Hooks;
import io.muster.core.api.JobFilter;
import io.muster.core.api.Layout;
import io.muster.core.api.Scheduling;
import io.muster.core.api.Settings;
import io.muster.core.job.Job;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One seed: some minutes of work and faults, and then calm, in which the cluster must finish everything by itself. */
record Trial(List<String> wrongs, List<String> trace, Map<Fault, Integer> faults, int attempts) {
    private static final long STORM = 6 * MINUTE;
    private static final int COMMANDS = 14;

    /** A clock that was set back delays a requeued job by as much. */
    private static final long PATIENCE = 8 * 60 * MINUTE;

    /** The store must be empty. */
    static Trial of(long seed, Flaw flaw, Store store) {
        var world = new World(seed, flaw, STORM);
        Layout layout = layout(world);
        var witness = new Witness(world, layout);
        try {
            run(new Head(world, witness, store, layout));
        } catch (RuntimeException e) {
            witness.expect(false, "%s at %s", e, List.of(e.getStackTrace()));
        }
        return new Trial(witness.wrongs(), world.trace(), world.struck(), witness.attempts());
    }

    private static void run(Head head) {
        World world = head.world;
        Witness witness = head.witness;
        List<Outpost> nodes = head.layout.nodes().stream()
                .map(node -> new Outpost(head, node.name()))
                .toList();
        var users = new Users(head);
        for (int command = 0; command < COMMANDS; command++) {
            world.after(world.between(0, STORM - MINUTE), users::act);
        }
        for (long at = 0; at < STORM; at += world.between(1, 6 * SECOND)) {
            world.after(at, () -> {
                head.tempt();
                world.oneOf(nodes).tempt();
            });
        }
        world.runUntil(() -> world.now() > PATIENCE
                || (world.isCalm()
                        && users.areDone()
                        && witness.allEnded()
                        && nodes.stream().allMatch(Outpost::isClean)));

        var history = new ArrayList<Job>();
        head.store.history(
                new HistoryQuery(JobFilter.ALL, Instant.EPOCH, Instant.ofEpochMilli(Long.MAX_VALUE), false),
                history::addAll);
        witness.audit(history);
        nodes.forEach(node -> witness.expect(node.isClean(), "%s is never rid of its attempts", node.name()));
    }

    private static Layout layout(World world) {
        Layout standard = SimulatedCluster.standardLayout();
        var hook = new Hooks.Hook("/etc/hook", Duration.ofSeconds(10));
        Settings settings = standard.settings()
                .with()
                .nodeTimeout(Duration.ofMinutes(2))
                .scheduling(world.oneOf(List.of(Scheduling.DEFAULT, Scheduling.EASY)))
                .hooks(Hooks.NONE
                        .withProlog(world.chance(0.5) ? hook : null)
                        .withEpilog(world.chance(0.5) ? hook : null))
                .build();
        return new Layout(settings, standard.nodes(), standard.partitions());
    }
}
