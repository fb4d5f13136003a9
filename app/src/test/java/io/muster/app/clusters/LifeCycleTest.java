package io.muster.app.clusters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.app.clusters.ClusterRecord.State;
import io.muster.app.clusters.Operation.Kind;
import io.muster.app.clusters.PretendAccount.Temper;
import io.muster.cloud.head.Finding;
import io.muster.cloud.head.Member;
import io.muster.core.cloud.AwsAccess;
import io.muster.core.cloud.Ec2Venue;
import io.muster.core.cloud.Mount;
import io.muster.core.head.Design;
import io.muster.protocol.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.AnnotatedElementContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.io.TempDirFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.json.JsonMapper;

/** The real engine and registry, on a cloud in memory. */
class LifeCycleTest {
    /** No catalogue has the head's type, so it suits any architecture. */
    private static final String FILE = """
            head: {provider: ec2, types: [any.large], ec2: {region: eu-west-1}}
            nodes:
              - {names: "cpu[1-4]", provider: ec2, types: [c6i.large], elastic: {keep: 1}, ec2: {region: eu-west-1}}
            storage:
              - {name: data, path: /data, size: 10G}
            """;

    private static final String MORE = FILE + "  - {name: shared, path: /shared, type: efs}\n";

    @TempDir(factory = InMemory.class)
    Path folder;

    private final List<String> said = new ArrayList<>();
    private PretendAccount account;
    private Clusters clusters;

    /** The crashes make some thousands of synced writes. */
    static final class InMemory implements TempDirFactory {
        @Override
        public Path createTempDirectory(AnnotatedElementContext element, ExtensionContext context) throws IOException {
            Path memory = Path.of("/dev/shm");
            return Files.isWritable(memory)
                    ? Files.createTempDirectory(memory, "muster")
                    : Files.createTempDirectory("muster");
        }
    }

    @BeforeEach
    void createCluster() throws Exception {
        account = new PretendAccount();
        clusters = new Clusters(Files.createTempDirectory(folder, "registry"), account);
        clusters.create("lab", file(FILE), false);
    }

    @Test
    void aClusterIsStartedStoppedStartedAgainTerminatedAndForgotten() throws Exception {
        assertThat(account.isEmpty()).isTrue();
        perform(Kind.START);
        assertThat(said).contains(" 2. Make depot", "    At work");
        assertThatThrownBy(() -> clusters.delete("lab")).hasMessageContaining("muster cluster terminate lab");

        perform(Kind.STOP);
        assertThat(account.head).isEqualTo(Member.State.STOPPED);
        assertThat(account.nodes).isEmpty();
        assertThat(account.things).contains("data");

        perform(Kind.START);
        assertThat(List.of(account.headsMade, account.uploads)).containsExactly(1, 1);

        perform(Kind.TERMINATE);
        assertThat(account.isEmpty()).isTrue();
        clusters.delete("lab");
        assertThat(clusters.names()).isEmpty();
    }

    @Test
    void nodesAreLookedForWithTheProfileThatTheFileNames() throws Exception {
        clusters.update("lab", file(FILE.replace("region:", "profile: lab, region:")), said::add);
        perform(Kind.START);
        perform(Kind.STOP);
        assertThat(account.swept).containsExactly(new Ec2Venue(new AwsAccess("eu-west-1", "lab", "")));
    }

    @Test
    void anotherProviderThatCannotBeReachedDoesNotKeepTheRestBilled() throws Exception {
        String pods = "  - {names: pod1, provider: kubernetes, cpus: 1, memory: 1G, kubernetes: {image: any}}\n";
        clusters.update("lab", file(FILE.replace("storage:", pods + "storage:")), said::add);
        perform(Kind.START);
        perform(Kind.TERMINATE);
        assertThat(account.isEmpty()).isTrue();
        assertThat(clusters.delete("lab").kept())
                .containsExactly("Any machines that are left on kubernetes. No way there.");
    }

    @ParameterizedTest
    @EnumSource(names = {"START", "UPDATE", "STOP", "STOP_FLEET", "TERMINATE"})
    void anOperationThatCrashesAtAnyMomentCanBeResumedOrTerminated(Kind kind) throws Exception {
        int moment = 0;
        for (; crashes(kind, moment); moment++) {
            assertThat(words()).endsWith(" interrupted");
            assertThat(clusters.status("lab").cluster().events().getLast().outcome())
                    .isEqualTo(ClusterRecord.Outcome.BEGUN);
            assertThat(clusters.resume("lab", said::add)).contains(kind);
            assertThat(account.headsMade).isOne();
            switch (kind) {
                case START -> assertThat(account.nodes).isNotEmpty();
                case UPDATE -> assertThat(sent().storage()).hasSize(2);
                case STOP ->
                    assertThat(clusters.members("lab"))
                            .extracting(Member::state)
                            .containsExactly(Member.State.STOPPED);
                case STOP_FLEET ->
                    assertThat(clusters.members("lab")).extracting(Member::id).containsExactly("i-head");
                default -> assertThat(account.isEmpty()).isTrue();
            }

            assertThat(crashes(kind, moment)).isTrue();
            perform(Kind.TERMINATE);
            assertThat(account.isEmpty())
                    .as("all has gone after a crash at moment %d", moment)
                    .isTrue();
        }
        assertThat(moment).isGreaterThanOrEqualTo(4);
        assertThat(said).anyMatch(line -> line.endsWith("(done earlier)"));
    }

    @Test
    void terminateEndsTheNodesOfAHeadThatIsDeadAndListsWhatItKept() throws Exception {
        clusters.update("lab", file(FILE.replace("10G", "10G, keep: true")), said::add);
        perform(Kind.START);
        account.head = null;
        assertThat(clusters.trouble("lab")).contains("Its head is not running.");

        perform(Kind.TERMINATE);

        assertThat(account.nodes).isEmpty();
        assertThat(account.things).containsExactly("data");
        assertThat(clusters.status("lab").cluster().kept()).containsExactly("Storage data");
    }

    @Test
    void theNodesMountTheHeadsHomesAndDisksAndAllMountTheRest() throws Exception {
        clusters.update("lab", file(MORE), said::add);
        perform(Kind.START);

        assertThat(sent().name()).isEqualTo("lab");
        assertThat(sent().layout().joining().listen()).isEqualTo("0.0.0.0");
        assertThat(sent().layout().groups().getFirst().boot().mounts())
                .extracting(Mount::source)
                .containsExactly("10.0.0.4:/data", "10.0.0.4:/home", "fs-1.example:/");
        assertThat(sent().head().boot().mounts()).extracting(Mount::path).containsExactly("/shared");
        assertThat(account.orders.getLast().disks())
                .containsExactly(new Mailbox.Disk("/dev/xvdf /dev/nvme1n1", "/data"));
        assertThat(account.userData).contains("depot='it'\\''s $(here)'").doesNotContain("c6i.large");
    }

    @Test
    void aStoppedFleetStaysStoppedThroughAnUpdate() throws Exception {
        perform(Kind.START);
        perform(Kind.STOP_FLEET);
        clusters.update("lab", file(MORE), said::add);
        assertThat(sent().layout().groups().getFirst().keep()).isZero();
        assertThat(account.orders.getLast().configuration()).contains("state: inactive");

        perform(Kind.START_FLEET);
        assertThat(sent().layout().groups().getFirst().keep()).isOne();
        assertThat(account.orders.getLast().configuration()).doesNotContain("inactive");
    }

    @Test
    void anUpdateThatWouldRemakeTheHeadOrLoseStorageChangesNothing() throws Exception {
        perform(Kind.START);
        String changed = FILE.replace("any.large", "any.xlarge").replace("/data", "/other");

        assertThatThrownBy(() -> clusters.update("lab", file(changed), said::add))
                .hasMessageContainingAll("head.types cannot change", "Storage data cannot be removed");
        assertThat(words()).isEqualTo("running");
    }

    @Test
    void anUpdateThatTheHeadRefusesLeavesTheOldConfiguration() throws Exception {
        perform(Kind.START);
        account.temper = Temper.REFUSING;

        assertThatThrownBy(() -> clusters.update("lab", file(MORE), said::add)).hasMessageContaining("Hook 1");
        assertThat(words()).isEqualTo("update failed");
        assertThat(clusters.status("lab").cluster().configuration().yaml()).isEqualTo(FILE);
        perform(Kind.TERMINATE);
        assertThat(account.isEmpty()).isTrue();
    }

    @Test
    void aHeadThatNeverRanMusterIsReplacedButOneThatAnsweredIsNot() throws Exception {
        account.temper = Temper.STILLBORN;
        assertThatThrownBy(() -> perform(Kind.START)).hasMessageContainingAll("No way out", "replaces this head");
        account.temper = Temper.REFUSING;
        assertThatThrownBy(() -> perform(Kind.START)).hasMessageContaining("Hook 1");
        account.temper = Temper.WILLING;
        perform(Kind.START);

        assertThat(account.headsMade).isEqualTo(2);
    }

    @Test
    void aStartThatFailsItsCheckMakesNothingAndCanBeDeleted() throws Exception {
        String foreign = System.getProperty("os.arch").equals("aarch64") ? "c6i.large" : "c7g.large";
        clusters.update("lab", file(FILE.replace("any.large", foreign)), said::add);
        account.findings.add(new Finding(Finding.Level.ERROR, "", "There is no such subnet."));

        assertThatThrownBy(() -> perform(Kind.START))
                .hasMessageContainingAll("The head's type " + foreign, "There is no such subnet.");
        assertThat(account.isEmpty()).isTrue();
        assertThat(clusters.delete("lab").state()).isEqualTo(State.CREATED);
    }

    @Test
    void aFailedStartIsRolledBackOnlyIfThatWasAsked() throws Exception {
        account.refused = "Start the head";
        assertThatThrownBy(() -> perform(Kind.START)).hasMessage("'Start the head' failed: AccessDenied: You may not.");
        assertThat(account.things).isNotEmpty();

        assertThatThrownBy(() -> perform(Kind.START_OR_ROLL_BACK)).hasMessageEndingWith("was removed.");
        assertThat(account.isEmpty()).isTrue();
        assertThat(words()).isEqualTo("start failed");
    }

    @Test
    void aSecondCommandIsRefusedButATerminateCutsAStartShort() throws Exception {
        account.temper = Temper.SILENT;
        var waiting = new CountDownLatch(1);
        var start = new FutureTask<>(() -> {
            clusters.perform("lab", Kind.START, line -> {
                if (line.contains("Wait for the head")) {
                    waiting.countDown();
                }
            });
            return "";
        });
        Thread.ofVirtual().start(start);
        waiting.await();

        assertThat(words()).isEqualTo("starting");
        assertThatThrownBy(() -> perform(Kind.STOP)).hasMessageContaining("Another command is at work");
        perform(Kind.TERMINATE_AND_DELETE);

        assertThatThrownBy(start::get).hasMessageContaining("gave way to a terminate");
        assertThat(account.isEmpty()).isTrue();
        assertThat(clusters.names()).isEmpty();
    }

    @Test
    void aHalfTerminatedClusterCannotBeStarted() throws Exception {
        assertThat(crashes(Kind.TERMINATE, 3)).isTrue();

        assertThatThrownBy(() -> perform(Kind.START)).hasMessageContaining("half terminated");
    }

    @Test
    void aRecordOfTheFirstFormatOpensAndOneOfALaterIsRefused() throws Exception {
        Path record = Files.createDirectories(folder.resolve("old/lab")).resolve("cluster.json");
        try (InputStream sample = getClass().getResourceAsStream("/clusters/v1.json")) {
            Files.copy(sample, record);
        }
        var old = new Clusters(folder.resolve("old"), account);
        assertThat(old.status("lab").words()).isEqualTo("update failed");
        assertThat(JsonMapper.shared().readTree(Json.encode(old.status("lab").cluster())))
                .isEqualTo(JsonMapper.shared().readTree(record));

        Files.writeString(record, "{\"version\": 99, \"state\": \"NEW\"}");
        assertThatThrownBy(() -> old.status("lab")).hasMessageContaining("has format 99");
    }

    /** On a new cluster. */
    private boolean crashes(Kind kind, int moment) throws Exception {
        createCluster();
        if (kind != Kind.START) {
            perform(Kind.START);
        }
        account.crashAt(moment);
        try {
            if (kind == Kind.UPDATE) {
                clusters.update("lab", file(MORE), said::add);
            } else {
                perform(kind);
            }
            return false;
        } catch (PretendAccount.Crash _) {
            return true;
        }
    }

    private void perform(Kind kind) throws Exception {
        clusters.perform("lab", kind, said::add);
    }

    private String words() throws IOException {
        return clusters.status("lab").words();
    }

    private Design sent() throws IOException {
        return Designs.check(file(account.orders.getLast().configuration()));
    }

    private static Submission file(String yaml) {
        return new Submission("lab.yaml", yaml, Map.of());
    }
}
