package io.muster.agent.cloud;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.core.cloud.BootSettings;
import io.muster.core.cloud.BootSettingsBuilder;
import io.muster.core.cloud.Mount;
import io.muster.core.login.Logins;
import io.muster.core.node.NodeSpec;
import io.muster.core.value.MemorySize;
import io.muster.protocol.BootService;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Nothing here mounts: that is done only on the end-to-end tests' machines. */
class PreparationTest {
    @TempDir
    Path folder;

    @Test
    void hooksRunInOrderWithTheirOwnInterpreters() throws Exception {
        run(
                Duration.ofMinutes(1),
                "echo \"$MUSTER_CLUSTER $MUSTER_GROUP $MUSTER_INSTANCE\"",
                "#!/bin/cat\n$(as) 'text'");

        assertThat(folder.resolve("log")).hasContent("lab cpu i-1\n#!/bin/cat\n$(as) 'text'");
    }

    @Test
    void aHookStopsAtItsFirstFailureAndIsQuoted() {
        assertThatThrownBy(
                        () -> run(Duration.ofMinutes(1), "echo fine", "printf 'no licence' >&2\n(exit 3)\ntouch after"))
                .hasMessage("Hook 2 of boot.onStart failed with status 3: no licence");
        assertThat(folder.resolve("after")).doesNotExist();
    }

    @Test
    void aHookThatHangsIsEnded() {
        assertThatThrownBy(() -> run(Duration.ofMillis(200), "exec sleep 600"))
                .hasMessageStartingWith("Hook 1 of boot.onStart ran past boot.timeLimit");
    }

    @Test
    void eachKindOfStorageGetsItsClientAndOptions() {
        assertThat(words(Mount.Kind.NFS, "head:/home")).isEqualTo("mount -t nfs -o hard -- head:/home /p");
        assertThat(words(Mount.Kind.NFS, "head:/home", "ro", "vers=3")).contains("-o ro,vers=3 --");
        assertThat(words(Mount.Kind.LUSTRE, "10.0.0.5@tcp:/fsx")).contains("-t lustre -o flock");
        assertThat(words(Mount.Kind.EFS, "fs-1a.efs.example:/")).contains("-t nfs -o nfsvers=4.1,", "noresvport");
        assertThat(words(Mount.Kind.EFS, "fs-1a.efs.example:/", "accesspoint=ap"))
                .contains("-t efs");
        assertThat(words(Mount.Kind.EFS, "fs-1a:/")).contains("-t efs -o tls");
    }

    @Test
    void theHostsFileKeepsTheSitesLinesAndOneOfMustersForEachName() throws Exception {
        Path file = Files.writeString(folder.resolve("hosts"), "127.0.0.1 localhost\n10.9.9.9\tcpu1 # by hand");
        var hosts = new HostsFile(file);

        hosts.put(Map.of("cpu1", "10.100.100.100", "head", "10.0.0.1"));
        hosts.put(Map.of("cpu1", "10.0.0.2"));

        assertThat(file).hasContent("""
                10.0.0.2 cpu1 # muster
                10.0.0.1 head # muster
                127.0.0.1 localhost
                10.9.9.9\tcpu1 # by hand
                """);
    }

    private static String words(Mount.Kind kind, String source, String... options) {
        return String.join(
                " ",
                MountCommand.of(new Mount(kind, source, "/p", List.of(options))).words());
    }

    private void run(Duration limit, String... hooks) throws Exception {
        Files.createFile(folder.resolve("log"));
        var node = NodeSpec.of("cpu1", 1, MemorySize.ZERO);
        BootSettings settings = BootSettingsBuilder.builder(BootSettings.DEFAULT)
                .onStart(List.of(hooks))
                .timeLimit(limit)
                .build();
        new Preparation(
                        new BootService.Plan("lab", "cpu", node, false, settings, Logins.NONE),
                        new Rented("ec2", "i-1", "", Duration.ZERO, node),
                        folder)
                .run();
    }
}
