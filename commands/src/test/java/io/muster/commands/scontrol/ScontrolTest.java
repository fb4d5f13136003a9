package io.muster.commands.scontrol;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.commands.table.CannedCluster;
import io.muster.core.api.ErrorCode;
import io.muster.core.api.JobAction;
import io.muster.core.api.JobChange;
import io.muster.core.api.JobFilter;
import io.muster.core.api.NodeView;
import io.muster.core.api.Request;
import io.muster.core.job.JobRef;
import io.muster.core.job.Status;
import io.muster.core.node.NodeSpec;
import io.muster.core.node.NodeStatus;
import io.muster.core.node.Partition;
import io.muster.core.resource.Range;
import io.muster.core.resource.Resources;
import io.muster.core.value.MemorySize;
import io.muster.core.value.TimeLimit;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScontrolTest {
    private static final JobFilter JOB_7 = JobFilter.of(JobRef.parse("7"));

    private final CannedCluster cluster = new CannedCluster();

    private List<JobChange> changesFrom(String settings) {
        assertThat(run("scontrol update job=7 " + settings)).isEmpty();
        var control = (Request.Control) cluster.requests().getLast();
        assertThat(control.jobs()).isEqualTo(JOB_7);
        return ((JobAction.Update) control.action()).changes();
    }

    @Test
    void keysMayBeAbbreviatedAndInAnyCase() {
        assertThat(changesFrom("timel=2:00:00 NUMN=2-3 part=a,b nice comment= name=final"))
                .containsExactly(
                        new JobChange.Limit(new TimeLimit(120)),
                        new JobChange.Nodes(new Range(2, 3)),
                        new JobChange.Partitions(List.of("a", "b")),
                        new JobChange.Nice(100),
                        new JobChange.Comment(null),
                        new JobChange.Name("final"));
    }

    @ParameterizedTest
    @CsvSource({"TimeLimit=+30,30", "TimeLimit+=1:00:00,60", "TimeLimit=-5,-5", "TimeLimit-=5,-5"})
    void aSignMakesATimeLimitRelative(String setting, int minutes) {
        assertThat(changesFrom(setting)).containsExactly(new JobChange.LimitBy(Duration.ofMinutes(minutes)));
    }

    @Test
    void pathsAreRelativeToTheCallersFolder() {
        assertThat(changesFrom("WorkDir=run StdOut=%j.out StdErr=/logs/e"))
                .containsExactly(
                        new JobChange.WorkDir("/home/ada/run"),
                        new JobChange.Output("/home/ada/%j.out"),
                        new JobChange.ErrorOutput("/logs/e"));
    }

    @Test
    void withoutAnIdTheNameSelectsTheJobs() {
        cluster.add(CannedCluster.waiting(7, "train"));

        run("scontrol update JobName=train Nice=5");

        assertThat(cluster.requests())
                .containsExactly(new Request.Control(
                        JobFilter.ALL.withNames(Set.of("train")),
                        new JobAction.Update(List.of(new JobChange.Nice(5)))));
    }

    @Test
    void jobsAreHeldByIdAndByName() {
        run("scontrol uhold 7,8_[1,3] jobname=train");

        var hold = new JobAction.PutOnHold(true);
        assertThat(cluster.requests())
                .containsExactly(
                        new Request.Control(JobFilter.ALL.withJobs(JobRef.parseList("7,8_[1,3]")), hold),
                        new Request.Control(JobFilter.ALL.withNames(Set.of("train")), hold));
    }

    @Test
    void incompleteLeavesEndedJobsAlone() {
        run("scontrol requeuehold Incomplete 7");

        assertThat(cluster.requests())
                .containsExactly(new Request.Control(
                        JOB_7.withStatuses(Set.of(Status.RUNNING, Status.SUSPENDED)), new JobAction.Requeue(true)));
    }

    @Test
    void aPartitionsLimitsCanBeLifted() {
        run("scontrol update partition=debug maxnodes=unlimited maxtime=infinite state=down");

        assertThat(cluster.requests())
                .containsExactly(new Request.UpdatePartition(
                        "debug",
                        Partition.State.DOWN,
                        TimeLimit.UNLIMITED,
                        null,
                        0,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null));
    }

    @Test
    void idlePassesOverNodesThatAreInService() {
        cluster.add(node("n1", NodeStatus.IN_SERVICE));
        cluster.add(node("n2", NodeStatus.IN_SERVICE.withDrain(true)));

        run("scontrol update NodeName=ALL State=IDLE");

        assertThat(cluster.requests())
                .containsExactly(new Request.UpdateNodes(List.of("n2"), Request.NodeAction.RESUME, null, null));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            hold ,                             | Invalid job id specified for job ,
            release 7 x                        | Invalid job id specified for job x
            requeue Incomplete                 | too few arguments for keyword:requeue
            update JobId= Nice=1               | Invalid job id specified for job
            update job=7                       | No changes specified
            update job=7 Nice=1 time=5         | Update of this parameter is not supported: time=5
            update job=7 Nice=1 TimeLimit=soon | scontrol: error: Invalid TimeLimit value
            update job=7 NumNodes=0            | scontrol: error: Invalid NumNodes value
            update jobname=none Nice=1         | scontrol: error: No jobs with name 'none'
            update colour=red                  | No valid entity in update command
            update node=n1 state=drain         | You must specify a reason
            update node=n1 weight=2            | scontrol: error: Weight is not supported: change it in cluster.yaml
            update partition=a nodes=n1        | scontrol: error: Nodes is not supported: change it in cluster.yaml
            top 7                              | scontrol: error: top is not supported
            --yaml show job                    | scontrol: error: --yaml is not supported
            -M other hold 7                    | scontrol: error: No cluster 'other' known
            """)
    void badInputChangesNothing(String words, String error) {
        assertThat(run("scontrol " + words)).startsWith(error).endsWith("[exit 1]");
        assertThat(cluster.requests()).isEmpty();
    }

    @Test
    void aFailureNamesTheJobAsSlurmDoes() {
        cluster.failNextRequest("7", ErrorCode.STILL_PENDING);
        cluster.failNextRequest("8_2", ErrorCode.INVALID_JOB_ID);

        assertThat(run("scontrol suspend 7")).isEqualTo("Job is pending execution for job 7\n[exit 1]");
        assertThat(run("scontrol hold 8_2")).isEqualTo("8_2: Invalid job id specified\n[exit 1]");
    }

    @Test
    void commandsFromStdinCarryOnAfterAnErrorUntilQuit() {
        cluster.type("nonsense", "update node=n1 state=down reason='no power'", "!!", "quit", "hold 7");

        assertThat(run("scontrol")).contains("invalid keyword: nonsense\n").endsWith("quit\n[exit 1]");

        var down = new Request.UpdateNodes(List.of("n1"), Request.NodeAction.DOWN, "no power", null);
        assertThat(cluster.requests()).containsExactly(down, down);
    }

    @Test
    void noSubcommandIsShadowedByAnothersAbbreviation() {
        for (Term<Session, List<String>> term : Subcommands.ALL) {
            assertThat(Subcommands.ALL)
                    .filteredOn(other -> other.spellings().stream().anyMatch(spelling -> spelling.matches(term.name())))
                    .containsExactly(term);
        }
    }

    private static NodeView node(String name, NodeStatus status) {
        NodeSpec spec = NodeSpec.of(name, 1, new MemorySize(1000));
        return new NodeView(spec, status, true, null, null, Resources.NONE, false, List.of(), List.of());
    }

    private String run(String line) {
        return cluster.run(new Scontrol(), line);
    }
}
