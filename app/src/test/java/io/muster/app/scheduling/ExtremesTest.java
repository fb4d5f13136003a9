package io.muster.app.scheduling;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.sim.Person;
import io.muster.app.sim.SimulatedTest;
import io.muster.core.api.JobFilter;
import io.muster.core.job.Job;
import io.muster.core.job.JobRef;
import io.muster.core.job.Report;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Requests that are valid but very large, which must cost neither the writer nor the store more than they are. */
class ExtremesTest extends SimulatedTest {
    private Job job(String id) {
        return cluster.controller()
                .jobs(JobFilter.of(JobRef.parse(id)), false)
                .getFirst()
                .job();
    }

    @Test
    void historyOfAJobWithManyParentsDoesNotGrowWithEachOfThem() {
        List<String> parents =
                Stream.generate(() -> cluster.submit("-H")).limit(30).toList();
        String gather = cluster.submit("-d afterany:" + String.join(":", parents));

        parents.subList(1, 30).forEach(parent -> cluster.out("scancel " + parent));
        cluster.restart();
        assertThat(cluster.show(gather, "%E")).isEqualTo("afterany:1(unfulfilled)");
        cluster.out("scancel 1");

        assertThat(cluster.controller().events(job(gather).id()))
                .extracting(logged -> logged.event().getClass().getSimpleName())
                .containsExactly("Submitted", "Gated", "Started");
    }

    @Test
    void dependencyWithTooManyConditionsIsRefused() {
        String ids =
                IntStream.rangeClosed(2, 25_002).mapToObj(Integer::toString).collect(joining(":"));

        assertThat(cluster.as("root")
                        .withTerminal()
                        .run("sbatch --wrap true -d afterany:" + ids.replace(":", "0:"))
                        .err())
                .contains("Job dependency problem", "at most 25000");
    }

    @Test
    void nodeNamedManyTimesIsKeptOnce() {
        String id = cluster.submit("-H -x cpu1,cpu1");
        cluster.out("scontrol update JobId=1 ExcNodeList=cpu[1-2],cpu[1-2]");

        assertThat(job(id).spec().resources().excludedNodes()).containsExactly("cpu1", "cpu2");
    }

    @Test
    void onlyTheStartOfAVeryLongCommandLineIsKept() {
        String wrapped = cluster.out("sbatch --parsable -H --wrap "
                + "x".repeat(5000).concat(" --wrap ").repeat(10) + "x");

        assertThat(job(wrapped).origin().commandLine()).hasSizeLessThan(20_000).endsWith("...");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-O -N4 --ntasks-per-node=999999999",
                "-O -n 2000000000",
                "-n 2000000000 -c 2000000000 --mem-per-cpu=1P",
                "-p gpu -G 999999 --ntasks-per-gpu=999999 --cpus-per-gpu=999999999",
                "-p gpu -t 1400000-0 --time-min=1 --signal=USR1@65535",
                "-p gpu --deadline=9999-12-31",
                "--begin=now+999999999weeks",
                "--begin=now+99999999999999weeks",
                "--nice=2147483645",
                "-N1-9999999 --contiguous --spread-job",
                "-d after:1+9999999",
                "--array=0-100000:99999%2000000000"
            })
    void extremeValueIsTakenOrRefusedAndTheClusterGoesOn(String options) {
        cluster.submit("");

        Person.Result result = cluster.run("sbatch --wrap true " + options);
        cluster.pass(Duration.ofMinutes(1));
        cluster.restart();

        assertThat(result.err()).doesNotContain("Exception", "overflow");
        assertThat(cluster.controller().jobs(JobFilter.ALL, true))
                .allSatisfy(view -> assertThat(view.totals().tasks()).isPositive());
        assertThat(cluster.show(cluster.submit("-p debug -t 1"), "%T")).isEqualTo("RUNNING");
    }

    @Test
    void reportWithBrokenTextIsStillRecorded() {
        cluster.submit("");

        cluster.finish("1", new Report.NotStarted("half of a pair: " + Character.MIN_HIGH_SURROGATE, cluster.now()));

        assertThat(cluster.show("1", "%T")).isEqualTo("FAILED");
    }
}
