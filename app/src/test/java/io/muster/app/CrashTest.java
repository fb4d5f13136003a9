package io.muster.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code kill -9} of the daemons, then {@code up}. A restart takes seconds, so each is put to several uses. */
@Tag(RealCluster.TAG)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class CrashTest {
    private static final int SHELLS = 4;
    private static final int TASKS = 12;

    /** Takes a name, a file to wait for and an exit status. Each start adds its shepherd's id to NAME.runs. */
    private static final String GATED = """
            #!/bin/sh
            name=$1$SLURM_ARRAY_TASK_ID
            echo $PPID >>"$name.runs"
            echo "$name began"
            until [ -e "$2" ]; do sleep 0.1; done
            echo "$name ended"
            exit "$3"
            """;

    private static RealCluster cluster;

    /** The shortest time limit is a minute, which this job spends living through the other tests. */
    private static String timed;

    /** Each test's own, below the cluster's working folder. */
    private String folder = ".";

    @BeforeAll
    static void start() {
        cluster = RealCluster.start("""
                nodes: [{names: "n[1-2]", cpus: 8, memory: 2G}]
                partitions: [{name: batch}, {name: timed}]
                jobs: {killWait: 1s}
                """);
        cluster.write("gated.sh", GATED);
        timed = cluster.output("sbatch --parsable -p timed --time=1 gated.sh timed never 0");
        cluster.await("test -s timed.runs");
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @AfterEach
    void emptyTheQueue() {
        output("touch stop; scancel -p batch || muster up --detach");
    }

    @ParameterizedTest
    @ValueSource(strings = {"controller", "agent-n1", "controller agent-n1"})
    void everyJobEndsOnceWithItsTrueExitCode(String victims) {
        enter("ends " + victims);
        String meanwhile = submit("../gated.sh meanwhile killed 3");
        String afterwards = submit("../gated.sh afterwards restarted 4");
        String dependent = submit("-d afternotok:%s ../gated.sh dependent killed 0".formatted(meanwhile));
        String cancelled = submit("../gated.sh cancelled never 0");
        String array = submit("--array=1-%d%%3 ../gated.sh task killed 0".formatted(TASKS));
        output("""
                { sbatch --wait ../gated.sh waited restarted 5; echo "status $?"; } >waited.log 2>&1 &
                { muster run ../gated.sh followed killed 6 2>/dev/null; echo "status $?"; } >followed.log &
                """);
        awaitOutput("cat *.runs | wc -l; wc -l <waited.log; cat followed.log", "8\n1\nfollowed began");

        kill(victims);
        output("touch killed");
        cluster.awaitGone(Long.parseLong(output("cat meanwhile.runs")));
        cluster.up().succeeded();

        assertThat(outcomes(afterwards, cancelled)).containsExactly("RUNNING|0:0", "RUNNING|0:0");
        output("touch restarted; scancel " + cancelled);
        awaitOutput("squeue -h -p batch", "");
        assertThat(outcomes(meanwhile, afterwards, dependent))
                .containsExactly("FAILED|3:0", "FAILED|4:0", "COMPLETED|0:0");
        assertThat(outcomes(cancelled)).singleElement().asString().startsWith("CANCELLED by");
        assertThat(outcomes(array)).hasSize(TASKS).containsOnly("COMPLETED|0:0");
        assertThat(lines("grep -ch . *.runs")).hasSize(TASKS + 6).containsOnly("1");
        awaitOutput("sed 's/job [0-9]*/job/' waited.log", "Submitted batch job\nstatus 5");
        awaitOutput("cat followed.log", "followed began\nfollowed ended\nstatus 6");
    }

    @Test
    void eachSubmissionInFlightThatPrintsAnIdIsOneJobThatRunsOnce() {
        enter("in flight");
        output("""
                for shell in $(seq %d); do
                  (
                    until [ -e stop ]; do
                      name=flight-$shell-$((++count))
                      id=$(sbatch --parsable -J $name -o /dev/null --wrap "echo $name >>ran") && echo "$id|$name"
                    done >>printed 2>/dev/null
                    echo >>stopped
                  ) &
                done
                """.formatted(SHELLS));
        await("[ $(wc -l <printed) -ge 50 ] && [ -s ran ]");

        kill("controller agent-n1");
        output("touch stop");
        cluster.up().succeeded();

        awaitOutput("wc -l <stopped; squeue -h -p batch", Integer.toString(SHELLS));
        List<String> accounted = lines("sacct -nPX -S now-1hour -o jobid,jobname,state | grep flight");
        assertThat(accounted).containsAll(lines("sed 's/$/|COMPLETED/' printed"));
        assertThat(accounted).map(job -> job.split("\\|", -1)[1]).doesNotHaveDuplicates();
        assertThat(lines("cat ran")).doesNotHaveDuplicates().containsAll(lines("cut -d'|' -f2 printed"));
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void aJobThatHasBeenAdoptedStillEndsAtItsTimeLimit() {
        output("timeout 300 sh -c 'while squeue -h -p timed | grep -q .; do sleep 0.2; done'");

        assertThat(outcomes(timed)).singleElement().asString().startsWith("TIMEOUT");
        assertThat(output("cat slurm-%s.out".formatted(timed))).contains("DUE TO TIME LIMIT");
        assertThat(output("wc -l <timed.runs")).isEqualTo("1");
    }

    private void enter(String name) {
        folder = name;
        cluster.output("mkdir '%s'".formatted(name));
    }

    /** In one call, so that neither daemon sees the other go. */
    private void kill(String daemons) {
        String pids = output("for daemon in %s; do cat \"$MUSTER_HOME/run/$daemon.pid\"; done".formatted(daemons));
        output("kill -9 " + pids.replace('\n', ' '));
        pids.lines().map(Long::valueOf).forEach(cluster::awaitGone);
    }

    private String submit(String arguments) {
        return output("sbatch --parsable " + arguments);
    }

    /** With every attempt, so that a job which ran twice shows twice. */
    private List<String> outcomes(String... jobs) {
        return lines("sacct -nPX --duplicates -o state,exitcode -j " + String.join(",", jobs));
    }

    private List<String> lines(String script) {
        return output(script).lines().toList();
    }

    private String output(String script) {
        return cluster.output(inFolder(script));
    }

    private void await(String script) {
        cluster.await(inFolder(script));
    }

    private void awaitOutput(String script, String expected) {
        cluster.awaitOutput(inFolder(script), expected);
    }

    private String inFolder(String script) {
        return "cd '%s' || exit\n%s".formatted(folder, script);
    }
}
