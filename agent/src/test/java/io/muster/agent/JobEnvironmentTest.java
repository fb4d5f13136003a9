package io.muster.agent;

import static io.muster.agent.Launches.share;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.muster.core.job.ArrayPart;
import io.muster.core.job.Job;
import io.muster.core.job.JobId;
import io.muster.core.job.JobSpec;
import io.muster.core.node.Endpoint;
import io.muster.core.node.NodeSpec;
import io.muster.core.resource.Allocation;
import io.muster.core.resource.GpuCount;
import io.muster.core.resource.MemoryRequest;
import io.muster.core.resource.ResourceRequest;
import io.muster.core.step.JobCredential;
import io.muster.core.user.Identity;
import io.muster.core.value.Bytes;
import io.muster.core.value.IndexSet;
import io.muster.core.value.MemorySize;
import io.muster.protocol.Order;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobEnvironmentTest {
    private static final NodeSpec PLAIN = NodeSpec.of("cpu1", 8, new MemorySize(8000));
    private static final NodeSpec WITH_GPUS = PLAIN.withGpus(new NodeSpec.Gpus("t4", 4, true));
    private static final ResourceRequest DEFAULT = ResourceRequest.DEFAULT;

    @Test
    void jobLearnsWhoWhereAndWhenItIs() {
        assertThat(environment(job(DEFAULT, share("cpu1", 1, 100, 1)), PLAIN))
                .contains(
                        "SLURM_JOB_ID=7",
                        "SLURM_JOBID=7",
                        "SLURM_JOB_NAME=a b",
                        "SLURM_JOB_USER=ada",
                        "SLURM_JOB_UID=1000",
                        "SLURM_JOB_GID=50",
                        "SLURM_JOB_QOS=normal",
                        "SLURM_JOB_PARTITION=batch",
                        "SLURM_CLUSTER_NAME=local",
                        "SLURM_SUBMIT_DIR=/submitted/here",
                        "SLURM_SUBMIT_HOST=login1",
                        "SLURM_JOB_START_TIME=1767225600",
                        "SLURM_JOB_END_TIME=1767225900",
                        "SLURMD_NODENAME=cpu1",
                        "PWD=/work");
    }

    @Test
    void variablesForOptionsThatWereNotGivenStayUnset() {
        assertThat(environment(job(DEFAULT, share("cpu1", 1, 100, 1)), PLAIN))
                .noneMatch(entry -> entry.matches("\\w*(NTASKS|NPROCS|PER_TASK|MEM|ARRAY|RESTART|GPU|CUDA|ACCOUNT).*"));
    }

    @Test
    void countsAreListedByNodeWithRunsFolded() {
        var request = DEFAULT.withTasks(5).withCpusPerTask(2);

        assertThat(environment(
                        job(request, share("cpu1", 4, 1, 2), share("cpu2", 4, 1, 2), share("cpu4", 2, 1, 1)), PLAIN))
                .contains(
                        "SLURM_JOB_NODELIST=cpu[1-2,4]",
                        "SLURM_NNODES=3",
                        "SLURM_NTASKS=5",
                        "SLURM_NPROCS=5",
                        "SLURM_CPUS_PER_TASK=2",
                        "SLURM_CPUS_ON_NODE=4",
                        "SLURM_TASKS_PER_NODE=2(x2),1",
                        "SLURM_JOB_CPUS_PER_NODE=4(x2),2");
    }

    @Test
    void withoutATaskCountTheCpusDecideHowManyTasksFit() {
        assertThat(environment(job(DEFAULT.withExclusive(true).withCpusPerTask(2), share("cpu1", 8, 1, 1)), PLAIN))
                .contains("SLURM_TASKS_PER_NODE=4");
    }

    @ParameterizedTest
    @CsvSource({
        "NODE,500,SLURM_MEM_PER_NODE=500",
        "CPU,20,SLURM_MEM_PER_CPU=20",
        "GPU,9,SLURM_MEM_PER_GPU=9",
        "NODE,0,''"
    })
    void memoryIsNamedAsItWasAskedFor(MemoryRequest.Per per, long size, String expected) {
        var request = DEFAULT.withMemory(new MemoryRequest(new MemorySize(size), per));

        assertThat(environment(job(request, share("cpu1", 1, 100, 1)), PLAIN).stream()
                        .filter(entry -> entry.startsWith("SLURM_MEM"))
                        .collect(joining()))
                .isEqualTo(expected);
    }

    @Test
    void jobSeesItsOwnGpusAndNoOthers() {
        assertThat(environment(
                        job(DEFAULT.withGpus(new GpuCount("t4", 3)), share("cpu1", 1, 1, 1, 0, 1, 2)), WITH_GPUS))
                .contains(
                        "CUDA_VISIBLE_DEVICES=0,1,2",
                        "SLURM_JOB_GPUS=0,1,2",
                        "SLURM_GPUS_ON_NODE=3",
                        "SLURM_GPUS=t4:3");
        assertThat(environment(job(DEFAULT, share("cpu1", 1, 1, 1)), WITH_GPUS))
                .contains("CUDA_VISIBLE_DEVICES=")
                .noneMatch(entry -> entry.contains("GPU"));
    }

    @Test
    void requeuedArrayTaskKnowsItsIndexItsArrayAndItsRestarts() {
        var part = new ArrayPart(new JobId(5), IndexSet.of(5), false, 0, new ArrayPart.Shape(2, 8, 3, 3));

        assertThat(environment(
                        job(DEFAULT, share("cpu1", 1, 1, 1)).withArray(part).withRestarts(2), PLAIN))
                .contains(
                        "SLURM_ARRAY_JOB_ID=5",
                        "SLURM_ARRAY_TASK_ID=5",
                        "SLURM_ARRAY_TASK_MIN=2",
                        "SLURM_ARRAY_TASK_MAX=8",
                        "SLURM_ARRAY_TASK_STEP=3",
                        "SLURM_ARRAY_TASK_COUNT=3",
                        "SLURM_RESTART_COUNT=2");
    }

    @ParameterizedTest
    @CsvSource({"'', true", "192.0.2.9, false"})
    void openMpiIsSteeredOnlyWhereNodesShareAMachine(String otherHost, boolean steered) {
        Order.Launch alone = Launches.of(job(DEFAULT, share("cpu1", 1, 100, 1), share("cpu2", 1, 100, 1)));
        List<JobCredential.Peer> peers = List.of(
                new JobCredential.Peer("cpu1", new Endpoint("", 1, "local")),
                new JobCredential.Peer("cpu2", new Endpoint(otherHost, 2, "other")));
        var credential =
                new JobCredential(alone.job().attempt(), alone.credential().user(), peers, Bytes.EMPTY);
        var launch = new Order.Launch(alone.job(), alone.payload(), alone.settings(), credential, false);

        List<String> variables = JobEnvironment.onNode(
                new Room(launch, PLAIN, List.of(), false, false, "/scratch", List.of()), "", Path.of("/nodes"));

        assertThat(variables.contains("OMPI_MCA_shmem_sysv_priority=90")).isEqualTo(steered);
    }

    private static Job job(ResourceRequest request, Allocation.Share... shares) {
        JobSpec spec = JobSpec.named("a b", "/work").withResources(request);
        return Launches.job(7, new Identity(1000, "ada"), new Identity(50, "staff"), spec, shares);
    }

    private static List<String> environment(Job job, NodeSpec node) {
        return JobEnvironment.ofScript(
                new Room(
                        Launches.of(job),
                        node.withName(
                                job.run().orElseThrow().allocation().first().node()),
                        List.of(),
                        false,
                        false,
                        "/scratch",
                        List.of()),
                "label",
                Path.of("/nodes"));
    }
}
