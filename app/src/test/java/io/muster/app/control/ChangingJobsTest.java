package io.muster.app.control;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.sim.SimulatedTest;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChangingJobsTest extends SimulatedTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Account=lab                  | Account=lab
            Comment='two words'          | Comment=two words
            CPUsPerTask=2                | CPUs/Task=2
            Deadline=2030-02-01          | Deadline=2030-02-01T00:00:00
            ExcNodeList=cpu[1-2]         | ExcNodeList=cpu[1-2]
            Features=amd                 | Features=amd
            MailType=END MailUser=a@b    | MailUser=a@b MailType=END
            MinMemoryNode=2G             | MinMemoryNode=2G
            NumNodes=2-3                 | NumNodes=2-3
            NumTasks=3                   | NumTasks=3
            OverSubscribe=NO             | OverSubscribe=NO
            Partition=gpu Gres=gpu:t4:2  | TresPerNode=gres/gpu:t4:2
            Requeue=0                    | Requeue=0
            StartTime=now+1day           | EligibleTime=2030-01-16T12:00:00
            StdOut=logs/%j.out           | StdOut=/work/logs/1.out
            TimeLimit-=15                | TimeLimit=00:45:00
            TimeMin=10                   | TimeMin=00:10:00
            """)
    void whatIsUpdatedIsShown(String settings, String shown) {
        String job = cluster.as("alice").submit("--hold -t 60");

        cluster.as("alice").out("scontrol update JobId=" + job + " " + settings);

        assertThat(cluster.out("scontrol show job " + job)).contains(shown);
    }

    @Test
    void oneWaitingTaskOfAnArrayIsShownAsItself() {
        String array = cluster.submit("--hold --array=1-5%2");

        assertThat(cluster.out("scontrol show job " + array + "_2")).contains(" ArrayTaskId=2 ArrayTaskThrottle=2 ");
    }

    @Test
    void cancellingByNodeSparesJobsElsewhere() {
        String here = cluster.submit("-w cpu1");
        String elsewhere = cluster.submit("-w cpu2");

        cluster.out("scancel -w cpu[1,3]");

        assertThat(cluster.show(here, "%T")).isEqualTo("CANCELLED");
        assertThat(cluster.show(elsewhere, "%T")).isEqualTo("RUNNING");
    }

    @Test
    void aJobThatOutstaysItsCancellationIsListedAsCompleting() {
        String job = cluster.submit("-w cpu1");
        cluster.node("cpu1").ignoreStops();

        cluster.out("scancel " + job);
        cluster.pass(Duration.ofSeconds(1));

        assertThat(cluster.out("scontrol completing"))
                .isEqualTo("JobId=1 EndTime=2030-01-15T12:00:00 CompletingTime=00:00:01 Nodes(COMPLETING)=cpu1");
    }
}
