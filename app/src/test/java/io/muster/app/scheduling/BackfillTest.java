package io.muster.app.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.sim.SimulatedTest;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BackfillTest extends SimulatedTest {
    @Test
    void shortJobBackfillsWithoutDelayingTheJobAheadOfIt() {
        cluster.submit("-N3 --exclusive -t 60");
        String wide = cluster.submit("-N4 --exclusive -t 60");
        String lengthy = cluster.submit("-t 61");
        String brief = cluster.submit("-t 60");

        assertThat(cluster.show(wide, "%T %r %S")).isEqualTo("PENDING Resources 2030-01-15T13:00:00");
        assertThat(cluster.show(lengthy, "%T %r")).isEqualTo("PENDING Priority");
        assertThat(cluster.show(brief, "%T %N")).isEqualTo("RUNNING cpu4");
    }

    @Test
    void longJobTakesNodesThatTheFirstInLineWillNotNeed() {
        cluster.submit("-N2 -w cpu[3-4] --exclusive -t 60");
        String wide = cluster.submit("-N3 --exclusive -t 60");
        String spare = cluster.submit("--exclusive -t 600");
        String oneTooMany = cluster.submit("--exclusive -t 600");

        assertThat(cluster.show(spare, "%T")).isEqualTo("RUNNING");
        assertThat(cluster.show(oneTooMany, "%T")).isEqualTo("PENDING");
        cluster.pass(Duration.ofMinutes(60));
        assertThat(cluster.show(wide, "%T")).isEqualTo("RUNNING");
    }

    @Test
    void wideJobBehindAnEndlessStreamOfSmallOnesStartsByItsReservedTime() {
        cluster.submit("-t 30");
        String wide = cluster.submit("-N4 --exclusive -t 10");
        String promised = cluster.show(wide, "%S");

        for (int minute = 0; minute < 35; minute++) {
            cluster.submit("-t 7 --array=1-3");
            cluster.pass(Duration.ofMinutes(1));
        }

        assertThat(promised).isEqualTo("2030-01-15T12:30:00");
        assertThat(cluster.show(wide, "%T %S")).isEqualTo("RUNNING " + promised);
    }

    @Test
    void timeMinShortensAJobToFitAGap() {
        cluster.submit("-N3 --exclusive -t 45");
        cluster.submit("-N4 --exclusive -t 60");

        assertThat(cluster.show(cluster.submit("-t 120 --time-min=20"), "%T %l"))
                .isEqualTo("RUNNING 45:00");
    }

    @Test
    void jobThatWaitsForADrainedNodeHoldsUpNobody() {
        cluster.out("scontrol update NodeName=cpu4 State=DRAIN Reason=fan");
        String wide = cluster.submit("-N4");

        assertThat(cluster.show(cluster.submit("-t 600"), "%T")).isEqualTo("RUNNING");
        assertThat(cluster.show(wide, "%r")).isEqualTo("ReqNodeNotAvail, UnavailableNodes:cpu4");
    }

    @Test
    void backlogInOnePartitionHoldsUpNoOther() {
        configure(settings -> settings.withBackfillDepth(3));
        cluster.submit("-N4 -c3 -t 60");
        IntStream.range(1, 10).forEach(minutes -> cluster.submit("-c2 -t " + minutes));

        assertThat(cluster.show(cluster.submit("-p gpu"), "%T")).isEqualTo("RUNNING");
    }

    @Test
    void jobInAnotherPartitionDoesNotTakeBookedNodes() {
        cluster.submit("-w cpu3 --exclusive -t 10");
        cluster.submit("-N4 --exclusive");

        assertThat(cluster.show(cluster.submit("-p debug -t 20"), "%T")).isEqualTo("PENDING");
        assertThat(cluster.show(cluster.submit("-p debug -t 10"), "%T")).isEqualTo("RUNNING");
    }

    @Test
    void startsAreEstimatedBehindTheFirstInLine() {
        cluster.submit("-N4 --exclusive -t 60");
        cluster.submit("-N4 --exclusive -t 30");

        assertThat(cluster.show(cluster.submit("-N4 --exclusive"), "%S %r")).isEqualTo("2030-01-15T13:30:00 Priority");
        assertThat(cluster.run("sbatch --test-only -n2 --wrap true").err())
                .contains("to start at 2030-01-15T14:30:00 using 2 processors");
    }

    @Test
    void suspendedJobLendsItsCpusAndResumesOnlyOnceTheyAreBack() {
        String first = cluster.submit("-w cpu1 -c4 --mem=1G -t 10");
        String second = cluster.submit("-w cpu1 -c4 --mem=1G");
        cluster.out("scontrol suspend " + first);
        cluster.pass(Duration.ofMinutes(30));

        assertThat(cluster.show(second, "%T")).isEqualTo("RUNNING");
        assertThat(cluster.run("scontrol resume " + first).err()).contains("Requested nodes are busy");
        cluster.exit(second, 0);
        cluster.out("scontrol resume " + first);
        assertThat(cluster.show(first, "%T %L")).isEqualTo("RUNNING 10:00");
    }
}
