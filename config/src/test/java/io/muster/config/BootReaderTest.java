package io.muster.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.core.cloud.BootSettings;
import io.muster.core.cloud.Mount;
import io.muster.core.node.NodeSpec;
import io.muster.core.value.MemorySize;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BootReaderTest {
    private static final String GROUP = """
            nodes:
              - names: c1
                provider: ec2
                types: [c7i.large]
                ec2: {region: eu-west-1}
                boot:\s""";

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n"})
    void everyKeyIsRead(String lineEnd) {
        String text = GROUP + """

                      beforeMounts: echo a, b
                      mounts:
                        - {source: "head:/home", path: /home/}
                        - {type: EFS, source: fs-0a, path: /home/x, options: "tls, iam"}
                      onStart:
                        - |
                          #!/bin/sh
                          echo "$HOME" # note
                      timeLimit: 2m
                      metadata: http://[::1]:8080/
                      orphanTimeout: 2h
                      shutdown: halt -p
                """;

        assertThat(parse(text.replace("\n", lineEnd)))
                .isEqualTo(new BootSettings(
                        List.of("echo a, b"),
                        List.of(
                                new Mount(Mount.Kind.NFS, "head:/home", "/home", List.of()),
                                new Mount(Mount.Kind.EFS, "fs-0a:/", "/home/x", List.of("tls", "iam"))),
                        List.of("#!/bin/sh\necho \"$HOME\" # note"),
                        Duration.ofMinutes(2),
                        "http://[::1]:8080",
                        Duration.ofHours(2),
                        "halt -p"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {onstart: a}                                                      | Did you mean 'onStart'
            {mounts: [{source: head, path: /a}]}                              | Write the server and its folder
            {mounts: [{source: '-o:/a', path: /a}]}                           | Write the server and its folder
            {mounts: [{source: 'h:/a', path: a}]}                             | is not a whole path
            {mounts: [{source: 'h:/a', path: /var/lib/}]}                     | would hide the node's own
            {mounts: [{source: 'h:/a', path: /}]}                             | would hide the node's own
            {mounts: [{source: 'h:/a', path: /a, type: smb}]}                 | Write nfs, efs or lustre
            {mounts: [{source: 'h:/', path: /a/b}, {source: 'h:/', path: /a}]} | would hide the earlier mount on /a/b
            {metadata: 'http://a/$(b)'}                                       | a URL with no path
            {orphanTimeout: 30}                                               | has no unit
            """)
    void aMistakeIsNamedWithItsLine(String boot, String words) {
        assertThatThrownBy(() -> parse(GROUP + boot)).hasMessageContaining(":6").hasMessageContaining(words);
    }

    @Test
    void aFetchedHookGetsItsAddressAndArgumentsAsText(@TempDir Path folder) throws Exception {
        String hook = parse(GROUP + "{onStart: {url: 'https://site.test/a?b=$(c)&d', args: ['', ' e; f', \"g's\"]}}")
                .onStart()
                .getFirst();
        String curl = """
                curl() { echo "${@: -1}"; printf '#!/bin/sh\\nprintf "[%%s]" "$@"' >"${@: -2:1}"; }
                """;

        Process shell = new ProcessBuilder(
                        "bash", "-ec", curl + hook, folder.resolve("hook").toString())
                .redirectErrorStream(true)
                .start();

        assertThat(shell.getInputStream().readAllBytes())
                .asString(UTF_8)
                .isEqualTo("https://site.test/a?b=$(c)&d\n[][ e; f][g's]");
    }

    @Test
    void localNodesHaveNoBoot() {
        assertThatThrownBy(() -> parse("nodes: [{names: c1, elastic: {}, boot: {onStart: a}}]"))
                .hasMessageContaining("have none to boot");
    }

    private static BootSettings parse(String text) {
        var machine = new Machine(NodeSpec.of("here", 2, new MemorySize(2048)));
        return ClusterFile.parse("cluster.yaml", text.getBytes(UTF_8), machine)
                .groups()
                .getFirst()
                .boot();
    }
}
