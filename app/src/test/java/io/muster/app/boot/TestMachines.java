package io.muster.app.boot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.muster.app.RealCluster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The machines of a pretended cloud, which really boot from their user data or command. Each has mount, UTS and PID
 * namespaces and a metadata service of its own, and shares the loopback network. Any thread may use this.
 */
public final class TestMachines implements AutoCloseable {
    /** For {@link #useImage}: the user that a cloud's image comes with, in place of whoever has its id here. */
    public static final String WITH_OWN_USER = """
            ! id 1000 >/dev/null 2>&1 || userdel --force "$(id -nu 1000)" 2>/dev/null
            useradd --uid 1000 --create-home --no-log-init --shell /bin/bash azureuser
            """;

    /**
     * For {@link #useImage}, where the fetching is not what is tested: this checkout's build is installed already. With its
     * archive of classes it starts in half the time.
     */
    public static final String WITH_MUSTER =
            """
            mkdir -p /var/lib/muster/installation && cd /var/lib/muster/installation
            mkdir -p lib libexec runtime
            /bin/mount --bind -o ro '%1$s/lib' lib
            /bin/mount --bind -o ro '%1$s/libexec' libexec
            /bin/mount --bind -o ro '%2$s' runtime
            [ ! -e '%1$s/jvm.options' ] || cp '%1$s/jvm.options' .
            """.formatted(RealCluster.CHECKOUT.resolve("target/run"), System.getProperty("java.home"));

    private final List<TestMachine> machines = new ArrayList<>();
    private String image = "";
    private Map<String, String> environment = Map.of();

    /** Skips the test where namespaces cannot be made; in CI, where nothing may be skipped, fails it. */
    public static void assumePossible() {
        RealCluster.requireRoot();
        boolean possible = TestMachine.succeeds(List.of("unshare", "--mount", "--uts", "--pid", "--fork", "true"));
        String message = "This test makes namespaces, which takes CAP_SYS_ADMIN.";
        assertThat(possible || !"true".equals(System.getenv("CI"))).as(message).isTrue();
        assumeTrue(possible, message);
    }

    /**
     * Changes the machines that start from now on.
     *
     * @param script runs on each before it boots; its own programs go in {@code /usr/local/sbin}
     */
    public synchronized void useImage(String script, Map<String, String> variables) {
        image = script;
        environment = variables;
    }

    /** Returns at once, like the others. The user data is text, not base64. */
    public TestMachine ec2(String instanceId, String userData) {
        return start(instanceId, userData, List.of());
    }

    public TestMachine azure(String name, String customData) {
        return start(name, customData, List.of());
    }

    public TestMachine pod(String name, List<String> command) {
        return start(name, "", command);
    }

    /** The latest of that id. */
    public synchronized Optional<TestMachine> find(String id) {
        return machines.reversed().stream()
                .filter(machine -> machine.id().equals(id))
                .findFirst();
    }

    /** In the order in which they started. */
    public synchronized List<TestMachine> all() {
        return List.copyOf(machines);
    }

    /** Cuts a machine's power, if there is such a one. */
    public void stop(String id) {
        find(id).ifPresent(TestMachine::close);
    }

    @Override
    public void close() {
        all().forEach(TestMachine::discard);
    }

    private synchronized TestMachine start(String id, String userData, List<String> command) {
        assertThat(userData + command)
                .as("the boot script lets the test choose its metadata service")
                .contains("${MUSTER_METADATA:-");
        try {
            var machine = new TestMachine(id, userData, command, image, environment);
            machines.add(machine);
            return machine;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
