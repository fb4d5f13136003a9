package io.muster.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.core.login.Login;
import io.muster.core.login.LoginGroup;
import io.muster.core.login.Logins;
import io.muster.core.node.NodeSpec;
import io.muster.core.value.MemorySize;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoginsReaderTest {
    @Test
    void everyKeyReachesItsFieldHoweverTheFileWasSaved() {
        String file = """
                users:
                  - {name: ann, uid: 20001, groups: [physics, docker, bo], sudo: yes, sshKeys: "ssh-ed25519 AAAAk a, b"}
                  - {name: bo, uid: 20002, gid: 20100, shell: /bin/sh, groups: {name: physics, gid: 30001}}
                homeFiles:
                  demo/run.sh: |
                    #!/bin/sh
                    true
                directory: {uris: "dc1, ldap://dc2:389", base: corp.example, schema: RFC2307, sssd: {enumerate: true}}
                """;
        Logins logins = read(file);

        assertThat(logins.users())
                .containsExactly(
                        new Login(
                                "ann",
                                20001,
                                20001,
                                List.of("physics", "docker", "bo"),
                                List.of("ssh-ed25519 AAAAk a, b"),
                                true,
                                "/bin/bash"),
                        new Login("bo", 20002, 20100, List.of("physics"), List.of(), false, "/bin/sh"));
        assertThat(logins.groups())
                .containsExactly(
                        new LoginGroup("physics", 30001, true),
                        LoginGroup.named("docker"),
                        new LoginGroup("bo", 20100, true));
        assertThat(logins.homeFiles()).containsEntry("demo/run.sh", "#!/bin/sh\ntrue\n");
        assertThat(logins.directory())
                .extracting("uris", "base", "schema")
                .containsExactly(List.of("ldaps://dc1", "ldap://dc2:389"), "DC=corp,DC=example", "rfc2307");
        assertThat(read("\uFEFF" + file.replace("\n", "\r\n").strip())).isEqualTo(logins);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            users: [{name: a, uid: 2001}, {name: a, uid: 2002}]                    | a is declared twice
            users: [{name: a, uid: 2001}, {name: b, uid: 2001}]                    | also the uid of a
            users: [{name: a, uid: 1000}]                                          | from 1001
            users: [{name: a}]                                                     | no 'uid'
            users: [{name: "-a; b", uid: 2001}]                                    | will not do
            users: [{name: a, uid: 2001, sshKeys: "ssh-rsa AAAAk me\\nssh-rsa AAAAx"}] | not a public key
            users: [{name: a, uid: 2001, groups: [{name: g, gid: 500}, {name: h, gid: 500}]}] | would share the gid 500
            users: [{name: a, uid: 2001, groups: [{name: g, gid: 500}, {name: g, gid: 501}]}] | has the gid 500 further up
            homeFiles: {demo/../../x: y}                                           | a path within the home
            directory: {uris: a, base: b, bindUser: c}                             | Its password is missing
            directory: {uris: a, base: b, bindUser: c, passwordSecret: hunter2}    | names no secret
            directory: {uris: a, base: b, sssd: {ldap_default_authtok: hunter2}}   | Every user could read
            directory: {uris: a, base: b, filter: "x\\n[sssd]"}                     | on one line
            """)
    void aMistakeIsNamedAndNoPasswordIsRepeated(String file, String words) {
        assertThatThrownBy(() -> read(file)).hasMessageContaining(words).hasMessageNotContaining("hunter2");
    }

    private static Logins read(String file) {
        return ClusterFile.parse("c.yaml", file.getBytes(UTF_8), new Machine(NodeSpec.of("n", 1, new MemorySize(1))))
                .settings()
                .logins();
    }
}
