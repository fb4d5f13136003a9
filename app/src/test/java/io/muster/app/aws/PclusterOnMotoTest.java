package io.muster.app.aws;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.RealCluster;
import io.muster.app.boot.TestMachine;
import io.muster.app.boot.TestMachines;
import io.muster.cloud.head.Notebook;
import io.muster.core.cloud.Owner;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.ec2.model.Instance;

/** ParallelCluster's file and commands against moto, with a head and GPU nodes that really boot from their user data. */
@Tag(RealCluster.TAG)
class PclusterOnMotoTest {
    private static final Path SAMPLE =
            RealCluster.CHECKOUT.resolveSibling("shared/samples/pcluster/gpu-healthcheck.yaml");
    private static final Path FIXTURE = RealCluster.CHECKOUT.resolve("app/src/test/resources/moto/gpu-queue.yaml");
    private static final String REGION = "ap-northeast-1";
    private static final String NODE = "gpu-dy-g4dn-1";

    /** What {@code dcgmi diag} prints. */
    private static final String DIAGNOSIS = """
            {"DCGM GPU Diagnostic": {"test_categories": [{"category": "Hardware", "tests": [
              {"name": "GPU Memory", "results": [{"gpu_id": "0", "status": "%s"}]}]}]}}
            """;

    private final Moto moto = Moto.shared().in(REGION);
    private final Map<String, String> variables = new TreeMap<>(Sandbox.variables());

    @AutoClose
    private final RealCluster place = RealCluster.unstarted("home");

    private final TestMachines machines = new TestMachines();

    PclusterOnMotoTest() throws Exception {
        variables.put("AWS_ENDPOINT_URL", moto.url);
        variables.put("MUSTER_CLUSTERS", place.work().resolve("clusters").toString());
    }

    /** After a failure, a creation may still be going on in the background. */
    @AfterEach
    void endEverything() {
        try (machines) {
            if (!instances().isEmpty()) {
                var _ = laptop().muster("cluster", "terminate", "gpus");
            }
        }
    }

    @Test
    void aGpuClusterIsCreatedChecksAndReplacesItsNodesAndLeavesNothing() throws Exception {
        TestMachines.assumePossible();
        String file = Files.readString(Files.exists(SAMPLE) ? SAMPLE : FIXTURE)
                .replace("subnet-xxxxxxxxxxxxxxxxx", moto.subnet());
        place.write("config.yaml", file);
        moto.s3.createBucket(create -> create.bucket("site-scripts"));
        moto.s3.putObject(
                put -> put.bucket("site-scripts").key("set up.sh"),
                RequestBody.fromString("#!/bin/sh\necho \"hook got $1\""));
        List<String> before = moto.inventory();

        assertThat(pcluster("create-cluster -c config.yaml"))
                .contains("CREATE_IN_PROGRESS", "KeyPairValidator", "WARNING");
        TestMachine headMachine = boot(Notebook.PART_OF_TAG, "", Map.of());
        awaitLog(headMachine, "Cluster gpus is up");
        awaitStatus("CREATE_COMPLETE");
        RealCluster head = place.on(headMachine.loggedInAs("root"));
        assertThat(head.runOutside("sinfo -h -o '%N %t %G'").succeeded()).isEqualTo(NODE + " idle~ gpu:t4:1");
        assertThat(pcluster("ssh --dryrun true")).contains("aws ssm start-session", headMachine.id());

        String first = submit(head);
        TestMachine sound = bootWithGpu("first", "");
        awaitCompletion(head, first, sound);
        assertThat(headMachine.log()).contains("Exporting /home");
        assertThat(sound.log()).contains("/home", "Joined as " + NODE);
        String stream = NODE + "." + sound.id() + ".slurm_health_check";
        moto.awaitLine("/aws/parallelcluster/gpus", stream, "The GPU Health Check succeeded");
        assertThat(pcluster("list-cluster-log-streams")).contains(stream, headMachine.id());
        assertThat(pcluster("get-cluster-log-events --log-stream-name " + stream))
                .contains("JobID " + first);

        place.write("config.yaml", withHooks(file));
        pcluster("update-cluster -c config.yaml --force-update true --wait");
        assertThat(headMachine.log()).contains("hook got $(id) it's");

        place.write("first/diag.out", DIAGNOSIS.formatted("Fail"));
        String second = submit(head);
        TestMachine replacement = bootWithGpu("second", TestMachines.WITH_MUSTER);
        awaitCompletion(head, second, replacement);
        assertThat(instances())
                .extracting(Instance::instanceId)
                .containsExactlyInAnyOrder(headMachine.id(), replacement.id());
        assertThat(replacement.log()).contains("hook got $(id) it's");
        assertThat(place.runOutside("cat ran-*").succeeded()).isEqualTo(NODE + " 0\n" + NODE + " 0");
        moto.awaitLine("/aws/parallelcluster/gpus", stream, "The GPU Health Check failed");

        assertThat(pcluster("delete-cluster")).contains("DELETE_IN_PROGRESS");
        Moto.await("every instance to go", () -> Optional.of(instances()).filter(List::isEmpty));
        machines.all().forEach(TestMachine::close);
        Moto.await(
                "its record to go",
                () -> Optional.of(place.work().resolve("clusters/gpus")).filter(Files::notExists));
        assertThat(moto.addedTo(before)).isEmpty();
    }

    private static String withHooks(String file) {
        String hook = "CustomActions: {%s: {Script: \"s3://site-scripts/set up.sh\", Args: [\"$(id) it's\"]}}\n";
        return file.replace("HeadNode:\n", "HeadNode:\n  " + hook.formatted("OnNodeUpdated"))
                .replace("- Name: gpu\n", "- Name: gpu\n      " + hook.formatted("OnNodeConfigured"));
    }

    private RealCluster laptop() {
        return place.on(RealCluster.withVariables("AWS_.*", variables));
    }

    private String pcluster(String words) {
        return laptop().runOutside("\"$MUSTER\" pcluster %s -n gpus".formatted(words))
                .succeeded();
    }

    private void awaitStatus(String status) throws Exception {
        String reached = Moto.await(
                status,
                () -> Optional.of(pcluster("describe-cluster --query clusterStatus"))
                        .filter(now -> !now.contains("IN_PROGRESS")));
        assertThat(reached).as(() -> pcluster("describe-cluster")).isEqualTo('"' + status + '"');
    }

    private String submit(RealCluster head) {
        return head.runOutside(
                        "cd '%s' && sbatch --parsable --gres=gpu:1 -o ran-%%j --wrap 'echo $(hostname) $CUDA_VISIBLE_DEVICES'"
                                .formatted(place.work()))
                .succeeded();
    }

    /** Each look at a command starts a program, so what a file shows is waited for first. */
    private static void awaitLog(TestMachine machine, String text) throws Exception {
        Moto.await(text, () -> Optional.of(machine.log()).filter(log -> log.contains(text)));
    }

    private void awaitCompletion(RealCluster head, String job, TestMachine node) throws Exception {
        awaitLog(node, "of cluster gpus is up");
        Moto.await(
                "job " + job,
                () -> Optional.of(
                                head.runOutside("sacct -nXP -o state -j " + job).succeeded())
                        .filter("COMPLETED"::equals));
    }

    /** Its GPU is steered from a folder of that name. */
    private TestMachine bootWithGpu(String folder, String image) throws Exception {
        place.runOutside(
                        "'%s/agent/src/test/resources/fake-nvidia/install' %2$s 1 '-DMACHINE=\"%3$04d\"' && echo '0.model Tesla T4' >>%2$s/state"
                                .formatted(
                                        RealCluster.CHECKOUT,
                                        folder,
                                        machines.all().size()))
                .succeeded();
        place.write(folder + "/diag.out", DIAGNOSIS.formatted("Pass"));
        return boot(
                Owner.ID_TAG,
                image,
                Map.of("MUSTER_GPU_STAND_INS", place.work().resolve(folder).toString()));
    }

    /** Waits for a new instance that has a tag, and powers it on. */
    private TestMachine boot(String tag, String image, Map<String, String> more) throws Exception {
        String id = Moto.await(
                "an instance with tag " + tag,
                () -> instances().stream()
                        .filter(instance -> instance.tags().stream()
                                .anyMatch(each -> each.key().equals(tag)))
                        .map(Instance::instanceId)
                        .filter(each -> machines.find(each).isEmpty())
                        .findFirst());
        var environment = new TreeMap<>(variables);
        environment.putAll(more);
        machines.useImage(image, environment);
        return machines.ec2(id, moto.userDataOf(id));
    }

    private List<Instance> instances() {
        return moto.instances(Owner.CLUSTER_TAG, "gpus");
    }
}
