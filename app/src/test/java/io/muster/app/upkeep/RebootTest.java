package io.muster.app.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.sim.SimulatedTest;
import io.muster.controller.AgentLink;
import io.muster.controller.AgentSessions;
import io.muster.core.api.NodeView;
import io.muster.core.upkeep.Upkeep;
import io.muster.protocol.Notice;
import io.muster.protocol.Order;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RebootTest extends SimulatedTest {
    private static final Duration TICK = Duration.ofSeconds(1);
    private static final Upkeep.Reboots STAND_IN =
            new Upkeep.Reboots("/opt/reboot", Duration.ofMinutes(15), 1, true, false);

    @Test
    void nothingIsRebootedUnasked() {
        assertThat(cluster.run("scontrol reboot cpu1").err()).contains("No program to reboot nodes");
        allow(new Upkeep.Reboots("/opt/reboot", Duration.ofMinutes(15), 0, false, true));
        assertThat(cluster.run("scontrol reboot ALL").err()).contains("controller's own machine");
        allow(new Upkeep.Reboots("/opt/reboot", Duration.ofMinutes(15), 0, true, true));
        assertThat(cluster.run("scontrol reboot cpu1").err()).contains("shares its machine");
        assertThat(cluster.as("alice").run("scontrol reboot ALL").err()).contains("Access/permission denied");
        assertThat(cluster.run("scontrol reboot ASAP").err()).contains("Missing node list");
        assertThat(cluster.run("scontrol reboot nextstate=up ALL").err()).contains("Invalid state: up");
        assertThat(cluster.run("scontrol reboot cpu9").err()).contains("Invalid node name");

        cluster.submit("-w cpu2");
        cluster.out("scontrol reboot ASAP ALL");
        cluster.pass(TICK);
        assertThat(orders("cpu1"))
                .as("while a neighbour on its machine has a job")
                .isEmpty();
    }

    @Test
    void localNodesGoTogetherAndOnlyWhileAllAreAskedTo() {
        allow(new Upkeep.Reboots("/opt/reboot", Duration.ofMinutes(15), 1, true, true));
        String job = cluster.submit("-w cpu1");
        cluster.out("scontrol reboot ALL");
        cluster.out("scontrol cancel_reboot cpu2");
        cluster.exit(job, 0);
        cluster.pass(TICK);
        assertThat(states()).isEqualTo("idle@ idle idle@");

        cluster.out("scontrol reboot cpu2");
        assertThat(states()).isEqualTo("boot^ boot^ boot^");
    }

    @Test
    void nodesRollThroughAsTheirJobsEndAndTakeNoNewOnes() {
        allow(STAND_IN);
        String job = cluster.submit("-w cpu1");
        cluster.out("scontrol reboot ASAP reason=kernel cpu[1-3]");
        String next = cluster.submit("-w cpu1");
        assertThat(states()).isEqualTo("drng@ boot^ drain@");
        assertThat(cluster.out("scontrol show node cpu2")).contains("REBOOT_ISSUED", "Reason=kernel : reboot issued");

        rebootAndReturn("cpu2");
        assertThat(states()).isEqualTo("drng@ idle boot^");
        cluster.restart();
        assertThat(orders("cpu3"))
                .as("the same order again")
                .hasSize(2)
                .containsOnly(orders("cpu3").getFirst());
        cluster.node("cpu3").tell(new Notice.Rebooted(orders("cpu3").getFirst().issuedAt(), null));
        assertThat(cluster.show(next, "%T")).isEqualTo("PENDING");

        cluster.exit(job, 0);
        cluster.pass(TICK);
        assertThat(states()).isEqualTo("boot^ idle idle");
        rebootAndReturn("cpu1");
        assertThat(cluster.show(job, "%T") + " " + cluster.show(next, "%T")).isEqualTo("COMPLETED RUNNING");
        assertThat(orders("cpu2")).hasSize(1);
        assertThat(cluster.out("muster audit")).contains("reboot node asap");
    }

    @Test
    void withoutAsapANodeGoesOnTakingJobsUntilTheRebootIsCancelled() {
        allow(STAND_IN);
        cluster.submit("-w cpu1");
        cluster.out("scontrol reboot cpu1");
        assertThat(cluster.show(cluster.submit("-w cpu1"), "%T")).isEqualTo("RUNNING");
        assertThat(cluster.out("sinfo -h -p batch -t reboot_requested -o %N,%t"))
                .isEqualTo("cpu1,mix@");

        cluster.out("scontrol reboot ASAP cpu[1-2]");
        assertThat(cluster.run("scontrol cancel_reboot cpu[1-2]").err()).contains("too late for cpu2");
        cluster.out("scontrol update NodeName=cpu2 State=RESUME");
        assertThat(states()).isEqualTo("mix idle idle");
    }

    @Test
    void theNextStateDecidesWhatANodeIsAfterwards() {
        allow(STAND_IN);
        cluster.out("scontrol update NodeName=cpu[1-2] State=DRAIN Reason=fan");
        cluster.out("scontrol reboot cpu1");
        cluster.out("scontrol reboot nextstate=resume cpu2");
        cluster.out("scontrol reboot nextstate=DOWN cpu3");
        List.of("cpu1", "cpu2", "cpu3").forEach(this::rebootAndReturn);

        assertThat(states()).isEqualTo("drain idle down");
        assertThat(cluster.out("sinfo -h -R -o %E").lines())
                .containsExactlyInAnyOrder("fan", "reboot requested : reboot complete");
    }

    @Test
    void aNodeThatFailsToRebootOrToReturnIsDownAndSaysWhy() {
        allow(STAND_IN);
        cluster.out("scontrol reboot ASAP cpu[1-2]");
        cluster.node("cpu1").tell(new Notice.Rebooted(orders("cpu1").getFirst().issuedAt(), "status 3"));
        cluster.node("cpu2").disconnect();
        cluster.pass(Duration.ofMinutes(14));
        assertThat(states()).isEqualTo("down boot^ idle");
        cluster.pass(Duration.ofMinutes(1));

        assertThat(cluster.out("sinfo -h -R -o %E").lines())
                .containsExactlyInAnyOrder("Reboot ASAP : reboot failed: status 3", "Reboot ASAP : reboot timed out");
    }

    @Test
    void anAgentOfTheVersionBeforeRebootsRunsJobsAndIsSentNothingThatItCannotRead() {
        allow(STAND_IN);
        var sent = new ArrayList<Order>();
        var link = new AgentLink() {
            @Override
            public void send(Order order) {
                sent.add(order);
            }

            @Override
            public void close(String why) {
                throw new AssertionError(why);
            }
        };
        NodeView node = cluster.controller().nodes().getFirst();
        cluster.node("cpu1").disconnect();
        AgentSessions.Session old =
                cluster.controller().agents().open("cpu1", link).orElseThrow();
        old.receive(new Notice.Hello(2, node.facts(), node.load(), List.of(), List.of()));

        cluster.out("scontrol reboot cpu1");
        assertThat(cluster.out("sinfo -h -R -o %E")).contains("its agent is too old");
        cluster.out("scontrol update NodeName=cpu1 State=RESUME");
        cluster.submit("-w cpu1");

        assertThat(sent)
                .hasAtLeastOneElementOfType(Order.Launch.class)
                .doesNotHaveAnyElementsOfTypes(Order.Reboot.class);
    }

    private void allow(Upkeep.Reboots how) {
        configure(settings -> settings.withUpkeep(Upkeep.DEFAULT.withReboots(how)));
    }

    private void rebootAndReturn(String node) {
        assertThat(orders(node)).isNotEmpty();
        cluster.node(node).reboot();
        cluster.connect(node);
        cluster.pass(TICK);
    }

    private List<Order.Reboot> orders(String node) {
        return cluster.node(node).orders().stream()
                .filter(Order.Reboot.class::isInstance)
                .map(Order.Reboot.class::cast)
                .toList();
    }

    private String states() {
        return cluster.out("sinfo -h -N -p batch -n cpu[1-3] -o %t").replace('\n', ' ');
    }
}
