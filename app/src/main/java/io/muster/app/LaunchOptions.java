package io.muster.app;

import static java.util.Objects.requireNonNullElse;

import io.muster.commands.option.CommandLine;
import io.muster.commands.option.Option;
import io.muster.commands.option.OptionTable;
import io.muster.core.host.Joining;
import io.muster.core.value.BadInputException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The options of {@code muster up}, {@code down} and {@code join}. */
final class LaunchOptions {
    private static final Option<LaunchOptions> HOME = Option.of(
            "--home=DIR",
            "The cluster's folder; by default $MUSTER_HOME, else /var/lib/muster for root and ~/.local/state/muster for others",
            (to, value) -> to.home = new Home(path(value)));

    private static final Option<LaunchOptions> PORT = Option.of(
            "--port=N",
            "Use ports N to N+19; by default the stored ones, else a free block",
            (to, value) -> to.ports = Ports.parse(value));

    static final OptionTable<LaunchOptions> UP = new OptionTable<>(
            "muster up",
            "\nStarts whatever of a cluster is not running.",
            2,
            List.of(
                    HOME,
                    Option.of(
                            "--config=FILE",
                            "Its cluster.yaml; by default the stored one, else this machine as one node",
                            (to, value) -> to.config = path(value)),
                    PORT,
                    Option.of(
                            "-d, --detach",
                            "Return once jobs can run. Without it, Ctrl-C stops the cluster",
                            (to, _) -> to.detach = true)));

    static final OptionTable<LaunchOptions> DOWN = new OptionTable<>(
            "muster down",
            "\nEnds a cluster's running jobs and its processes. Waiting jobs and history are kept.",
            2,
            List.of(HOME));

    static final OptionTable<LaunchOptions> RESTART = new OptionTable<>(
            "muster restart",
            "\nRestarts a home's controller and then its agent, on this build. Jobs and their steps run on.",
            2,
            List.of(HOME));

    static final OptionTable<LaunchOptions> JOIN = new OptionTable<>(
            "muster join",
            """
            ADDRESS TOKEN
            Joins this machine to a cluster, with the line that muster token printed there. A TOKEN of - is read from stdin.""",
            2,
            List.of(
                    HOME,
                    Option.of(
                            "--name=NAME",
                            "Its name in the cluster; by default its short host name",
                            (to, value) -> to.name = value),
                    Option.of(
                            "--address=ADDRESS",
                            "Where other nodes reach it; by default the address from which it reaches the controller",
                            (to, value) -> to.address = address(value)),
                    PORT));

    Home home;
    List<String> operands = List.of();

    @Nullable
    String name;

    @Nullable
    String address;

    @Nullable
    Path config;

    @Nullable
    Ports ports;

    boolean detach;

    private LaunchOptions(Home home) {
        this.home = home;
    }

    /** Nothing if the words ask for help or the version, which has then been printed. */
    static Optional<LaunchOptions> read(OptionTable<LaunchOptions> table, List<String> words) throws IOException {
        CommandLine<LaunchOptions> line = table.parse(words, false);
        if (line.has("help") || line.has("usage")) {
            System.out.print(table.help());
            return Optional.empty();
        }
        if (line.has("version")) {
            Main.printVersion();
            return Optional.empty();
        }
        int expected = table.equals(JOIN) ? 2 : 0;
        if (line.operands().size() < expected) {
            throw new LaunchException("Paste the whole line that muster token prints on the controller's host.");
        }
        if (line.operands().size() > expected) {
            throw new LaunchException("'%s' is not an option. See: %s --help"
                    .formatted(line.operands().get(expected), table.command()));
        }
        var options = new LaunchOptions(Home.byDefault());
        options.operands = line.operands();
        table.apply(line.options(), options);
        return Optional.of(options);
    }

    /** Other users can see a command's arguments, but not its input. */
    String token() {
        String word = operands.getLast();
        return word.equals("-") ? requireNonNullElse(IO.readln(), "").strip() : word;
    }

    private static String address(String value) {
        if (!Joining.isAddress(value)) {
            throw new BadInputException("Give a host name or an IP address, without a port.");
        }
        return value;
    }

    static Path path(String value) {
        if (value.isEmpty()) {
            throw new BadInputException("The path is empty. Is a shell variable unset?");
        }
        return Path.of(value);
    }
}
