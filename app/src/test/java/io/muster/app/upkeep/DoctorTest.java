package io.muster.app.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.sim.InMemory;
import io.muster.app.sim.PretendPremises;
import io.muster.app.sim.SimulatedCluster;
import io.muster.core.api.Layout;
import io.muster.core.api.Request;
import io.muster.core.host.Applicant;
import io.muster.core.host.Role;
import io.muster.core.node.NodeSpec;
import io.muster.core.state.ClusterState;
import io.muster.core.state.Site;
import io.muster.core.upkeep.Checkup;
import io.muster.core.upkeep.Doctor;
import io.muster.core.upkeep.Exam;
import io.muster.core.user.Identity;
import io.muster.core.value.Bytes;
import io.muster.core.value.MemorySize;
import io.muster.protocol.JoinToken;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** What the doctor makes of hosts' answers. {@code OperationsTest} has a real agent answer. */
class DoctorTest {
    private static final Instant NOW = SimulatedCluster.START;
    private static final Exam EXAM = new Exam(1, List.of("ada"), List.of("n1"), List.of("/home"));
    private static final Checkup HEAD = new Checkup(
            1,
            NOW,
            NOW,
            "head",
            "1",
            NOW.plusSeconds(9),
            NOW.plusSeconds(99),
            List.of(),
            1L << 40,
            List.of(new Checkup.User("ada", 1001, 100)),
            List.of(new Checkup.Name("n1", List.of("192.0.2.1"), false)),
            List.of(new Checkup.Folder("/home", "xfs", 2)));
    private static final Checkup SOUND =
            HEAD.withBoot("n1").withFolders(List.of(new Checkup.Folder("/home", "nfs4", 2)));

    @InMemory
    Path folder;

    @Test
    void aSoundHostIsLeftInPeaceEvenIfItsAnswerWasSlow() {
        assertThat(findings(SOUND.withBegan(NOW.plusSeconds(4)).withEnded(NOW.plusSeconds(4))))
                .isEmpty();
    }

    @Test
    void eachDifferenceIsNamedWithItsCause() {
        assertThat(findings(SOUND.withEnded(NOW.plusSeconds(65))))
                .isEqualTo("CLOCKS The clock is 60 s ahead of the controller's.");
        assertThat(findings(SOUND.withBegan(NOW.minusSeconds(30)).withEnded(NOW.minusSeconds(30))))
                .contains("30 s behind");
        assertThat(findings(SOUND.withRenewalDue(NOW.minusSeconds(3600))))
                .startsWith("CERTIFICATES")
                .contains("not been renewed");
        assertThat(findings(SOUND.withUnconfined(List.of("memory")))).startsWith("CGROUPS");
        assertThat(findings(SOUND.withVersion("0"))).startsWith("VERSIONS");
        assertThat(findings(SOUND.withUsers(List.of(new Checkup.User("ada", 1002, 100)))))
                .contains("1002:100, but 1001:100");
        assertThat(findings(SOUND.withUsers(List.of(new Checkup.User("ada", -1, -1)))))
                .contains("no user ada");
        assertThat(findings(SOUND.withNames(List.of()))).contains("n1 does not resolve");
        assertThat(findings(SOUND.withNames(List.of(new Checkup.Name("n1", List.of("127.0.1.1"), true)))))
                .contains("loopback");
        assertThat(findings(SOUND.withFolders(HEAD.folders()))).contains("/home is not the folder");
        assertThat(findings(SOUND.withFolders(List.of()))).contains("/home does not answer");
        assertThat(findings(null)).startsWith("AGENTS");
    }

    @Test
    void aNodeWithLessMemoryThanIsDeclaredServesWithWhatItHasAndTheGapIsReported() {
        Layout layout = new PretendPremises()
                .parse(new Request.Reconfigure.File(
                        "cluster.yaml", Bytes.ofUtf8("nodes: [{names: n1, provider: joined, memory: 64000M}]")));
        try (var cluster = new SimulatedCluster(folder, layout)) {
            String token = cluster.out("muster token")
                    .lines()
                    .filter(line -> line.contains("muster join"))
                    .findFirst()
                    .orElseThrow()
                    .replaceAll(".* ", "");
            cluster.controller()
                    .hostSessions()
                    .join(
                            JoinToken.parse(token).secret(),
                            new Applicant("key", "192.0.2.1", 0, NodeSpec.of("n1", 8, new MemorySize(63_622))));
            cluster.connect("n1");

            assertThat(cluster.show(cluster.submit("--mem=63622"), "%T")).isEqualTo("RUNNING");
            assertThat(cluster.run("muster doctor").out())
                    .contains("warning on n1: It has 63622 MB of memory where 64000 are declared");
            assertThat(cluster.as("alice").run("muster doctor").err()).contains("Only an administrator");
        }
    }

    private static String findings(Checkup node) {
        ClusterState state = ClusterState.empty(new Site(SimulatedCluster.standardLayout(), Identity.ROOT), NOW);
        return Doctor.diagnose(
                        state,
                        true,
                        EXAM,
                        NOW,
                        List.of(
                                new Doctor.Patient("head", Role.CONTROLLER, true, HEAD, NOW),
                                new Doctor.Patient("n1", Role.NODE, true, node, NOW.plusSeconds(5))))
                .stream()
                .map(each -> each.check() + " " + each.problem())
                .collect(Collectors.joining("; "));
    }
}
