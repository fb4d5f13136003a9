package io.muster.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.agent.login.MachineLogins;
import io.muster.core.login.Directory;
import io.muster.core.login.DirectoryBuilder;
import io.muster.core.login.Login;
import io.muster.core.login.Logins;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Nothing here changes a user: that is done only on the end-to-end tests' machines. */
class HeadLoginsTest {
    @TempDir
    Path folder;

    @Test
    void onlyAMachineThatMusterHasBootedHasItsUsersLookedAt() throws IOException {
        var home = new Home(folder);
        var daemon = new Login("daemon", 20_001, 20_001, List.of(), List.of(), false, "/bin/sh");
        var clashing = new Logins(List.of(daemon), List.of(), Map.of(), null);
        assertThatCode(() -> new HeadLogins(home).check(clashing)).doesNotThrowAnyException();

        MachineLogins.takeCharge(Files.createDirectories(NodeBoot.folder(home)), true);

        assertThatThrownBy(() -> new HeadLogins(home).check(clashing))
                .hasMessageContaining("daemon exists with the uid");
    }

    @Test
    void aPasswordFileIsOneLineThatOnlyItsOwnerCanRead() throws IOException {
        assertThat(password("\uFEFFp4 $é\r\n", "rw-------")).isEqualTo("p4 $é");
        assertThatThrownBy(() -> password("hunter2", "rw-r-----")).hasMessageContaining("chmod 600");
        assertThatThrownBy(() -> password("hunter2\n[sssd]", "rw-------"))
                .hasMessageContaining("on one line")
                .hasMessageNotContaining("hunter2");
    }

    private String password(String content, String mode) throws IOException {
        Path file = Files.writeString(folder.resolve("password"), content);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(mode));
        return new HeadLogins(new Home(folder))
                .password(DirectoryBuilder.builder(Directory.at(List.of("ldaps://ldap.test"), "dc=test"))
                        .bindUser("cn=reader")
                        .passwordFile(file.toString())
                        .build());
    }
}
