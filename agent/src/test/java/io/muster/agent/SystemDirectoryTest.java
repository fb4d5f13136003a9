package io.muster.agent;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.core.user.Identity;
import io.muster.core.user.UserDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SystemDirectoryTest {
    private final SystemDirectory directory = new SystemDirectory();

    @Test
    void userIsFoundByNameAndById() throws IOException {
        UserDirectory.Login root = directory.user("root").orElseThrow();

        assertThat(root.user()).isEqualTo(Identity.ROOT);
        assertThat(root.groups()).contains(root.group()).doesNotHaveDuplicates();
        assertThat(Files.readAllLines(Path.of("/etc/passwd")))
                .anyMatch(line -> line.startsWith("root:") && line.endsWith(":" + root.home() + ":" + root.shell()));
        assertThat(directory.user("0")).contains(root);
    }

    @Test
    void groupIsFoundByNameAndById() {
        assertThat(directory.group("root")).contains(Identity.ROOT);
        assertThat(directory.group("0")).contains(Identity.ROOT);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "nobody-has-this-name", "3999999999", "4294967296", "99999999999999999999", "-0", "root\0x"})
    void whatNamesNobodyFindsNobody(String name) {
        assertThat(directory.user(name)).isEmpty();
        assertThat(directory.group(name)).isEmpty();
    }
}
