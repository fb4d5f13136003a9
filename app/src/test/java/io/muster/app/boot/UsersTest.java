package io.muster.app.boot;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.RealCluster;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag(RealCluster.TAG)
class UsersTest {
    @Test
    void aMachinesUsersFollowTheFile() throws Exception {
        TestMachines.assumePossible();
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        var machine = new TestMachine(
                "users",
                "",
                List.of(
                        java,
                        "-XX:TieredStopAtLevel=1",
                        "-XX:-UsePerfData",
                        "-cp",
                        System.getProperty("java.class.path"),
                        UsersScene.class.getName()),
                TestMachines.WITH_OWN_USER,
                Map.of());
        try {
            assertThat(machine.awaitExit()).as(machine::log).isZero();
        } finally {
            machine.discard();
        }
    }
}
