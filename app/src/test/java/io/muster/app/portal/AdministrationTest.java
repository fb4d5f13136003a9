package io.muster.app.portal;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.core.gpu.Gpu;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AdministrationTest extends PortalTest {
    private static final String KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIGv0 alice@laptop";
    private static final String SECRET = "never-shown-again";
    private static final String TEMPLATE = """
            [cluster lab]
            [[node defaults]]
            Region = $Region
            [[nodearray gpu]]
            MachineType = $Size
            MaxCount = 1
            [parameter Region]
            [parameter Size]
            Label = Size of <b>nodes
            DefaultValue = Standard_F4s_v2
            """;

    private WebClient root;

    @BeforeEach
    void logIn() {
        root = portal.as("root");
    }

    @Test
    void useIsCountedOnceAcrossRestartsAndRequeues() throws SQLException {
        String ended = cluster.as("alice").submit("-c 4 -w cpu1 -A physics");
        String waiting = cluster.as("bob").submit("-c 2 -w cpu1");
        cluster.pass(Duration.ofMinutes(30));
        cluster.exit(ended, 0);
        cluster.pass(Duration.ofMinutes(15));
        cluster.restart();
        cluster.pass(Duration.ofMinutes(15));
        cluster.out("scontrol requeuehold " + waiting);
        String before = root.get("/usage.csv").body();
        assertThat(before.lines().skip(1))
                .containsExactly(
                        "\"\",bob,2029-12-17T00:00:00Z,1.000,0.000,1,1800",
                        "physics,alice,2029-12-17T00:00:00Z,2.000,0.000,1,0");
        assertThat(root.get("/overview.csv?span=day").body())
                .contains(
                        "2030-01-15T12:00:00Z,1200,4.000,0.000,1.000,1,0",
                        "2030-01-15T12:20:00Z,1200,3.000,0.000,0.500,1,1800",
                        "2030-01-15T12:40:00Z,1200,2.000,0.000,0.000,0,0");

        cluster.pass(Duration.ofSeconds(1));
        cluster.restart();

        assertThat(root.get("/usage.csv").body()).isEqualTo(before);
        assertThat(root.get("/overview").text()).contains("Mean wait 15m");
        assertThat(root.get("/usage").text()).contains("physics alice 67%");

        cluster.stop();
        try (var store = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("muster.db"));
                var asBeforeTheColumns = store.prepareStatement("UPDATE job SET tasks = NULL, cpus = NULL")) {
            assertThat(asBeforeTheColumns.executeUpdate()).isPositive();
        }
        cluster.start();

        assertThat(root.get("/usage.csv").body()).isEqualTo(before);
    }

    @Test
    void nodesAreDrainedAndResumedAndTheirReasonStaysText() {
        String reason = "=cmd|<i>fan";
        assertThat(root.post("/nodes/drain", "nodes", "cpu[1-2]", "reason", " ").text())
                .contains("Give a reason");
        assertThat(root.post("/nodes/drain", "nodes", "cpu9", "reason", "x").status())
                .isEqualTo(422);

        WebClient.Answer map = root.follow(root.post("/nodes/drain", "nodes", "cpu[1-2]", "reason", reason));

        assertThat(map.text()).contains("cpu[1-2] Drained " + reason + " root");
        assertThat(map.body()).doesNotContain("<i>fan");
        assertThat(root.get("/nodes.csv?state=out&q=cpu%5B2-3%5D")
                        .body()
                        .lines()
                        .skip(1))
                .singleElement()
                .asString()
                .startsWith("cpu2,IDLE+DRAIN,'" + reason);
        assertThat(root.get("/overview").text()).contains("2 nodes out of service");
        assertThat(root.get("/audit?q=DRAIN&way=portal&user=root").text()).contains("drain node cpu[1-2]");
        assertThat(root.get("/audit?q=drain&way=rest").text()).contains("No entry matches");

        root.follow(root.post("/nodes/resume", "nodes", "cpu[1-2]"));
        assertThat(cluster.out("sinfo -hR")).isEmpty();
    }

    @Test
    void aNodesPageHasItsOwnJobs() {
        cluster.submit("-J here -w cpu1");
        cluster.submit("-J elsewhere -w cpu2");

        assertThat(portal.as("bob").get("/nodes/cpu1").text())
                .contains("here root Running")
                .doesNotContain("elsewhere", "Drain");
        assertThat(root.get("/nodes/cpu9").status()).isEqualTo(404);
    }

    @Test
    void aFaultyGpuShowsWithItsHistoryAndIsReleased() {
        var gpus = cluster.node("gpu1").gpus();
        gpus.list(IntStream.range(0, 4)
                .mapToObj(index -> Gpu.simulated("gpu1", "t4", index))
                .toList());
        var _ = gpus.xid(2, 48, null);

        assertThat(root.get("/overview").text()).contains("1 GPU in quarantine");
        assertThat(root.get("/nodes?state=quarantine").text()).contains("gpu1").doesNotContain("gpu2");
        assertThat(root.get("/nodes/gpu1").text())
                .contains("GPUs simulated", "2 t4 In quarantine", "2 quarantined", "Xid 48");
        assertThat(root.follow(root.post("/nodes/gpu1/gpus/release", "index", "2"))
                        .text())
                .contains("(by root)")
                .doesNotContain("In quarantine");
    }

    @Test
    void eachRoleHoldsFromTheNextRequestAndIsAudited() {
        WebClient bob = portal.as("bob");
        for (String role : new String[] {"viewer", "administrator", "operator", "viewer", "user"}) {
            root.follow(root.post("/users/role", "user", "bob", "role", role));
            assertThat(bob.get("/account").text()).contains("Role " + role);
        }

        assertThat(root.get("/audit.csv?q=set+role").body())
                .contains("root,portal,set role,bob,from operator to viewer");
        assertThat(root.post("/users/role", "user", "root", "role", "user").text())
                .contains("Always an administrator");
        assertThat(root.post("/users/role", "user", "nobody-here", "role", "user")
                        .text())
                .contains("has no user");
        root.follow(root.post("/users/logout", "user", "bob"));
        assertThat(bob.get("/jobs").header("Location")).startsWith("/login");
    }

    @Test
    void theFirstRunPageNamesTheSiteAndKeepsItsSecret() throws IOException {
        assertThat(root.get("/jobs").text()).contains("Set up the site");
        WebClient.Answer refused = setUp("-----BEGIN OPENSSH PRIVATE KEY----- abc", SECRET);
        assertThat(refused.body())
                .contains("not a public SSH key", "AKIAEXAMPLE")
                .doesNotContain(SECRET, "BEGIN OPENSSH");
        assertThat(setUp(KEY, "").text()).contains("lacks: Secret access key");

        root.follow(setUp(KEY + "\r\n", SECRET));
        root.follow(setUp(KEY, ""));

        Path file = portal.folder().resolve("site.json");
        assertThat(file).content().contains(SECRET);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        WebClient alice = portal.as("alice");
        assertThat(alice.get("/jobs").text())
                .contains("Polar <Lab>", "administrator")
                .doesNotContain("Set up the site");
        assertThat(alice.get("/audit").text()).contains("update site", "Cloud=ec2 eu-north-1");
        assertThat(alice.get("/clusters/_new").body()).contains("value=\"eu-north-1\"", KEY, "value=\"alice\"");
        for (String page : new String[] {"/site", "/audit", "/audit.csv", "/clusters/_new"}) {
            assertThat(alice.get(page).body()).doesNotContain(SECRET);
        }
        assertThat(alice.post("/clusters/_new", "text", TEMPLATE).status()).isEqualTo(403);
    }

    @Test
    void aRefusedFormKeepsWhatWasTyped() {
        WebClient.Answer refused =
                root.post("/clusters", "source", "slurm", "provider", "local", "name", "demo", "p.maxNodes", "many");
        assertThat(refused.body()).contains("Parameter maxNodes cannot be", "value=\"many\"", "value=\"demo\"");
        assertThat(root.post("/clusters", "source", "slurm", "provider", "local", "name", "../up")
                        .text())
                .contains("cannot name a cluster");
        assertThat(root.post("/clusters", "source", "/etc/passwd", "provider", "local", "name", "demo")
                        .text())
                .contains("no such template");
        assertThat(root.post("/clusters/_new", "text", "a\0b").text()).contains("Save it as plain text");
        assertThat(root.get("/clusters").text()).contains("No cluster yet");
    }

    @Test
    void anUploadedTemplatesParametersMakeTheFormAndItsClusterGetsTheSitesKey() {
        root.follow(setUp(KEY, SECRET));
        assertThat(root.post("/clusters/_new", "source", "lab.txt", "text", TEMPLATE)
                        .text())
                .contains("Size of <b>nodes");

        WebClient.Answer page = root.follow(root.post(
                "/clusters",
                "source",
                "lab.txt",
                "text",
                TEMPLATE,
                "name",
                "lab",
                "p.Region",
                "westeurope",
                "p.Size",
                "Standard_F8s_v2",
                "emulate",
                "on"));

        assertThat(page.text()).contains("lab Created", "emulated on this machine");
        assertThat(portal.folder().resolve("clusters/lab/cluster.json"))
                .content()
                .contains("Standard_F8s_v2", KEY)
                .doesNotContain(SECRET);
        assertThat(root.post("/clusters/lab/stop").status()).isEqualTo(409);
        assertThat(root.follow(root.post("/clusters/lab/delete")).text()).contains("No cluster yet");
        assertThat(root.get("/audit").text())
                .contains("create cluster lab", "delete cluster lab")
                .doesNotContain("stop cluster");
    }

    private WebClient.Answer setUp(String key, String secret) {
        return root.post(
                "/site",
                "name",
                "Polar <Lab>",
                "administrator",
                "alice",
                "sshKey",
                key,
                "provider",
                "ec2",
                "ec2-region",
                "eu-north-1",
                "AWS_ACCESS_KEY_ID",
                "AKIAEXAMPLE",
                "AWS_SECRET_ACCESS_KEY",
                secret);
    }
}
