package io.muster.commands.sacct;

import static io.muster.commands.table.CannedCluster.ADA;
import static io.muster.commands.table.CannedCluster.NOW;
import static io.muster.commands.table.CannedCluster.array;
import static io.muster.commands.table.CannedCluster.running;
import static io.muster.commands.table.CannedCluster.waiting;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.muster.commands.table.CannedCluster;
import io.muster.core.job.Exit;
import io.muster.core.job.Gate;
import io.muster.core.job.Hold;
import io.muster.core.job.Job;
import io.muster.core.job.JobEvent;
import io.muster.core.job.Report;
import io.muster.core.job.Status;
import io.muster.core.job.Usage;
import io.muster.core.job.Verdict;
import io.muster.core.user.Identity;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SacctTest {
    private static final Usage USAGE =
            new Usage(Duration.ofMillis(61_002), Duration.ofMillis(61), 3_248_128, 20_989_667, 0);

    private final CannedCluster cluster = new CannedCluster();

    private String sacct(String arguments) {
        return cluster.run(new Sacct(), "sacct " + arguments);
    }

    /** A job that ran from 11:55 to 11:58. */
    private static Job ended(long id, Verdict verdict, Exit exit) {
        Instant at = NOW.minusSeconds(120);
        var report = new Report.Exited(exit, USAGE, false, false, at);
        return running(id, "solver").after(new JobEvent.Ended(verdict, report, at), at);
    }

    private static Job completed(long id) {
        return ended(id, Verdict.of(Status.COMPLETED), Exit.ZERO);
    }

    @Test
    void aStepsStateTellsHowItsOwnProcessEnded() {
        cluster.add(ended(1, Verdict.of(Status.FAILED), new Exit(0, 9)));
        cluster.add(ended(2, new Verdict(Status.CANCELLED, ADA, null, false), Exit.ZERO));
        cluster.add(ended(3, Verdict.of(Status.OUT_OF_MEMORY), Exit.ZERO));

        assertThat(sacct("-bP")).isEqualTo("""
                JobID|State|ExitCode
                1|FAILED|0:9
                1.batch|CANCELLED|0:9
                2|CANCELLED by 1000|0:0
                2.batch|COMPLETED|0:0
                3|OUT_OF_MEMORY|0:125
                3.batch|OUT_OF_MEMORY|0:125
                """);
    }

    @Test
    void aJobThatIsEndingStillCountsAsRunning() {
        cluster.add(running(1, "a").after(new JobEvent.Stopping(Verdict.of(Status.TIMEOUT)), NOW));

        assertThat(sacct("-nP -o State,End")).isEqualTo("RUNNING|Unknown\nRUNNING|Unknown\n");
    }

    @Test
    void timesAndResourcesOfAJobAndItsStep() {
        cluster.add(completed(1));

        assertThat(sacct("-nP -o Elapsed,CPUTimeRAW,TotalCPU,SystemCPU,Planned,AllocTRES"))
                .isEqualTo("""
                00:03:00|360|01:01.063|00:00.061|00:05:00|billing=2,cpu=2,mem=1.50G,node=1
                00:03:00|360|01:01.063|00:00.061||cpu=2,mem=1.50G,node=1
                """);
    }

    @ParameterizedTest
    @CsvSource({
        "-a,3172K|20.02M|0",
        "--units=M,3.10M|20.02M|0",
        "--units=G,0.00G|0.02G|0",
        "--units=K,3172K|20497.72K|0",
        "--noconvert,3248128|20.02M|0"
    })
    void measuredSizesFollowTheUnits(String option, String sizes) {
        cluster.add(completed(1));

        assertThat(sacct("-nP -j 1.batch -o MaxRSS,MaxDiskRead,MaxDiskWrite " + option))
                .isEqualTo(sizes + "\n");
    }

    @Test
    void truncationCountsOnlyTheTimeInsideTheWindow() {
        cluster.add(completed(1));
        cluster.add(running(2, "b"));

        assertThat(sacct("-nPXT -S 11:56 -E 11:59 -o Start,End,Elapsed")).isEqualTo("""
                2030-03-04T11:56:00|2030-03-04T11:58:00|00:02:00
                2030-03-04T11:56:00|2030-03-04T11:59:00|00:03:00
                """);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -a                      | 1 2 3
            -j 4 -j 1               | 1 4
            -j 4 -s PD              | ''
            -s R                    | 2
            -s CD                   | ''
            -s CD -S 11:00 -E now   | 1
            -s PD -S 11:52          | 1 2 3
            -s BF,PR -S 11:00 -E now| ''
            -S 11:59                | 2 3
            -I 2-8                  | 1 2
            -i 2                    | ''
            -k 60                   | 1 2 3
            -k 10 -K 30             | ''
            -C ib                   | ''
            -a -u 5                 | ''
            -u 5 -a                 | 1 2 3
            """)
    void filtersAndDefaultWindowsSelectAsSlurmsDo(String filter, String ids) {
        cluster.add(completed(1));
        cluster.add(running(2, "b"));
        cluster.add(waiting(3, "c"));
        cluster.add(waiting(4, "held").after(new JobEvent.Gated(Gate.OPEN.withHold(Hold.USER)), NOW));

        assertThat(sacct("-nPX -o JobID " + filter).lines().collect(joining(" ")))
                .isEqualTo(ids);
    }

    @Test
    void waitingTasksShareARowUnlessAskedNotTo() {
        cluster.add(array(7, "0-1"));

        assertThat(sacct("-nP -o JobID,State,NodeList")).isEqualTo("7_[0-1]|PENDING|None assigned\n");
        assertThat(sacct("-nP -o JobID --array")).isEqualTo("7_0\n7_1\n");
    }

    @Test
    void aShortenedNameMeansTheFirstFieldThatStartsSo() {
        assertThat(sacct("-P -o time,us,no,cpu,maxr,el,sta,stat,con"))
                .isEqualTo("Timelimit|User|NodeList|CPUTime|MaxRSS|Elapsed|Start|State|Constraints\n");
    }

    @Test
    void everyFieldHasAValueInEveryState() {
        cluster.add(completed(1));
        cluster.add(running(2, "b").after(new JobEvent.Suspended(), NOW));
        cluster.add(array(3, "0-1"));
        cluster.add(waiting(4, "d").after(new JobEvent.Ended(Verdict.of(Status.CANCELLED), null, NOW), NOW));

        assertThat(sacct("-nP -o ALL")).hasLineCount(6).doesNotContain("|null");
        assertThat(sacct("-nPl")).hasLineCount(6);
    }

    @Test
    void onlyThoseWhoMayReadAScriptOrAnEnvironmentGetIt() {
        cluster.add(completed(1));
        String rule = "-".repeat(80);

        cluster.logIn(ADA);
        assertThat(sacct("-j 1 -B")).isEqualTo("Batch Script for 1\n" + rule + "\n#!/bin/sh\n\n");
        assertThat(sacct("-j 1 --env-vars")).endsWith(rule + "\nA=1\nB=2\n\n");

        cluster.logIn(new Identity(5, "bob"));
        assertThat(sacct("-j 1 -B")).endsWith(rule + "\nNONE\n\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            -o Colour | sacct: error: Invalid field requested: "Colour"
            -s foo    | sacct: fatal: unrecognized job state value 'foo'
            -j x      | sacct: fatal: Bad job/step specified: x
            -u nemo   | sacct: error: Invalid user id: nemo
            -S foo    | Invalid time specification (pos=0): foo
            -S 13:00  | sacct: error: Start time (2030-03-04T13:00:00) requested is after end time (2030-03-04T12:00:00).
            -B        | sacct: fatal: When requesting job scripts you must also request specific jobs with the '-j' option.
            """)
    void mistakesAreNamed(String arguments, String error) {
        assertThat(sacct(arguments)).isEqualTo(error + "\n[exit 1]");
    }
}
