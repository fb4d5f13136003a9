package io.muster.app.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.sim.SimulatedCluster;
import io.muster.app.sim.SimulatedTest;
import io.muster.core.api.JobFilter;
import io.muster.core.api.Layout;
import io.muster.core.job.Status;
import io.muster.core.node.Partition;
import io.muster.core.state.Rank;
import io.muster.protocol.Order;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The first waiting job is given a start time, and nothing behind it may push that back. */
class PromiseTest extends SimulatedTest {
    private static final List<String> SHAPES = List.of(
            "",
            "-c3",
            "-n6",
            "-n14",
            "-N2-4 -c2",
            "-N2 --exclusive",
            "-N4 --exclusive",
            "-N3 -c2 -C amd*2",
            "-N2 -c3 --contiguous",
            "-N2 -c3 -C [intel|amd]",
            "-w cpu2 -c4",
            "--mem=6G",
            "-c2 --prefer=amd",
            "-c2 --time-min=1",
            "--array=1-6%2 -c2",
            "--array=1-3 -c3",
            "-p debug -N2 -c3",
            "-p debug,batch -N2 -c4",
            "-p batch,gpu -N2 --exclusive",
            "-p gpu --gpus=1",
            "-p gpu --gpus=7",
            "-p gpu -N2 -G5 -n10",
            "-p gpu -N2 --gres=gpu:3",
            "-p gpu -n3 --gpus-per-task=1");

    private final Map<String, Instant> promises = new HashMap<>();
    private int kept;

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(ints = {1, 2, 3, 4})
    void firstWaitingJobNeverStartsLaterThanFirstPromised(int seed) {
        var random = new Random(seed);

        for (int step = 0; step < 600; step++) {
            int dice = random.nextInt(100);
            List<Order.Launch> running = cluster.launches();
            if (dice < 25) {
                cluster.submit("-t " + random.nextInt(1, 31) + " " + SHAPES.get(random.nextInt(SHAPES.size())));
            } else if (dice < 40 && !running.isEmpty()) {
                cluster.exit(running.get(random.nextInt(running.size())).job().label(), 0);
            } else {
                cluster.pass(Duration.ofMinutes(1));
            }
            checkPromise();
        }

        assertThat(kept).isGreaterThan(20);
    }

    @Test
    void jobOfSeveralPartitionsIsBookedWhereItCanStartFirst() {
        cluster.submit("-N4 --exclusive -t 60");
        cluster.submit("-p gpu --exclusive -t 10");
        String either = cluster.submit("-p batch,gpu -N2 --exclusive -t 60");

        assertThat(cluster.show(cluster.submit("-p gpu -t 600"), "%T")).isEqualTo("PENDING");
        assertThat(cluster.show(either, "%r %S")).isEqualTo("Resources 2030-01-15T12:10:00");
    }

    @Test
    void partitionWhoseFirstJobIsBookedElsewhereBooksItsNext() {
        cluster.submit("-N4 --exclusive -t 5");
        cluster.submit("-p gpu --exclusive -t 10");
        cluster.submit("-p batch,gpu -N2 --exclusive -t 60");
        cluster.submit("-p gpu -N2 --exclusive -t 60");

        assertThat(cluster.show(cluster.submit("-p gpu -t 600"), "%T")).isEqualTo("PENDING");
    }

    @Test
    void jobIsNotKeptOutOfOnePartitionByItsOwnBookingInAnother() {
        Layout standard = SimulatedCluster.standardLayout();
        cluster.restartWith(new Layout(
                standard.settings(),
                standard.nodes(),
                List.of(Partition.of("a", List.of("cpu1", "cpu2")), Partition.of("b", List.of("cpu2", "cpu3")))));
        cluster.submit("-p a -w cpu1 -t 10");

        assertThat(cluster.show(cluster.submit("-p a,b -N2 --exclusive -t 60"), "%T %P"))
                .isEqualTo("RUNNING b");
    }

    @Test
    void firstOfAPartitionIsBookedIntoTheGapBeforeAnotherPartitionsBooking() {
        cluster.submit("-w cpu1 -c3 -t 5");
        IntStream.of(55, 56, 57, 60).forEach(minutes -> cluster.submit("-w cpu2 -t " + minutes));
        cluster.submit("-N4 --exclusive -t 60");
        String first = cluster.submit("-p debug -w cpu1 -c4 -t 20");

        assertThat(cluster.show(cluster.submit("-p debug -t 30"), "%T")).isEqualTo("PENDING");
        assertThat(cluster.show(first, "%S")).isEqualTo("2030-01-15T12:05:00");
    }

    @Test
    void jobsThatNoWaitingCanHelpDoNotUseUpTheBackfillDepth() {
        configure(settings -> settings.withBackfillDepth(3));
        cluster.out("scontrol update NodeName=cpu4 State=DRAIN Reason=fan");
        IntStream.rangeClosed(1, 5).forEach(minutes -> cluster.submit("-w cpu4 -t " + minutes));

        assertThat(cluster.show(cluster.submit(""), "%T")).isEqualTo("RUNNING");
    }

    @Test
    void jobBehindTheSeparateTasksOfAThrottledArrayStarts() {
        cluster.submit("-H --array=1-4%1");
        cluster.out("scontrol release 1_1,1_2,1_3,1_4");

        assertThat(cluster.show(cluster.submit(""), "%T")).isEqualTo("RUNNING");
        assertThat(cluster.out("squeue -h -t R -S i -o %i").lines()).hasSize(2).contains("1_1");
    }

    /** The clock moves a minute at a time, so a job that is late is seen waiting at its promised time. */
    private void checkPromise() {
        cluster.controller().jobs(JobFilter.ALL.withStatuses(Set.of(Status.PENDING)), false).stream()
                .min(Comparator.comparing(view -> Rank.of(view.job())))
                .ifPresent(first -> {
                    String label = first.job().label();
                    if (first.forecast() != null
                            && promises.putIfAbsent(label, first.forecast().start()) == null) {
                        kept++;
                    }
                    assertThat(cluster.now())
                            .as("job %s still waits", label)
                            .isBefore(promises.getOrDefault(label, Instant.MAX));
                });
    }
}
