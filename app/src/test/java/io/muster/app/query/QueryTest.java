package io.muster.app.query;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.sim.SimulatedTest;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** What squeue, sinfo and sacct say as jobs pass through a real controller and store. */
class QueryTest extends SimulatedTest {
    @Test
    void aJobLeavesTheQueueAfterAWhileAndStaysInAccounting() {
        String id = cluster.submit("-J solver");
        cluster.pass(Duration.ofSeconds(65));
        cluster.exit(id, 3);
        assertThat(cluster.out("squeue -h -j " + id)).isEmpty();

        cluster.pass(Duration.ofHours(1));

        assertThat(cluster.run("squeue -j " + id).err()).contains("slurm_load_jobs error: Invalid job id specified");
        assertThat(cluster.out("sacct -nP -o JobName,State,ExitCode,Elapsed"))
                .isEqualTo("solver|FAILED|3:0|00:01:05\nbatch|FAILED|3:0|00:01:05");
    }

    @Test
    void yesterdaysJobsAreFoundByIdOrByAnEarlierStart() {
        String id = cluster.submit("-J old");
        cluster.exit(id, 0);
        cluster.pass(Duration.ofDays(1));

        assertThat(cluster.out("sacct -nPX -o JobName")).isEmpty();
        assertThat(cluster.out("sacct -nPX -o JobName -j " + id)).isEqualTo("old");
        assertThat(cluster.out("sacct -nPX -o JobName -S now-2days -E now -s CD"))
                .isEqualTo("old");
    }

    @Test
    void timeSpentSuspendedIsNotCountedAsElapsed() {
        String id = cluster.submit("-t 60");
        cluster.pass(Duration.ofMinutes(2));
        cluster.out("scontrol suspend " + id);
        cluster.pass(Duration.ofMinutes(5));

        assertThat(cluster.show(id, "%t %M %L")).isEqualTo("S 2:00 58:00");
        assertThat(cluster.out("sacct -nPX -o State,Elapsed,Suspended")).isEqualTo("SUSPENDED|00:02:00|00:05:00");
    }
}
