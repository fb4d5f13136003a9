package io.muster.app;

import io.muster.commands.option.CommandLine;
import io.muster.commands.option.Option;
import io.muster.commands.option.OptionTable;
import io.muster.core.value.BadInputException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The options of {@code muster up} and {@code muster down}. */
final class LaunchOptions {
    private static final Option<LaunchOptions> HOME = Option.of(
            "--home=DIR",
            "The cluster's folder; by default $MUSTER_HOME, else /var/lib/muster for root and ~/.local/state/muster for others",
            (to, value) -> to.home = new Home(path(value)));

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
                    Option.of(
                            "--port=N",
                            "Use ports N to N+19; by default the stored ones, else a free block",
                            (to, value) -> to.ports = Ports.parse(value)),
                    Option.of(
                            "-d, --detach",
                            "Return once jobs can run. Without it, Ctrl-C stops the cluster",
                            (to, _) -> to.detach = true)));

    static final OptionTable<LaunchOptions> DOWN = new OptionTable<>(
            "muster down",
            "\nEnds a cluster's running jobs and its processes. Waiting jobs and history are kept.",
            2,
            List.of(HOME));

    Home home;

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
        if (!line.operands().isEmpty()) {
            throw new LaunchException("'%s' is not an option. See: %s --help"
                    .formatted(line.operands().getFirst(), table.command()));
        }
        var options = new LaunchOptions(Home.byDefault());
        table.apply(line.options(), options);
        return Optional.of(options);
    }

    private static Path path(String value) {
        if (value.isEmpty()) {
            throw new BadInputException("The path is empty. Is a shell variable unset?");
        }
        return Path.of(value);
    }
}
