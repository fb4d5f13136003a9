package io.muster.app;

import io.muster.commands.option.CommandLine;
import io.muster.commands.option.Option;
import io.muster.commands.option.OptionTable;
import io.muster.config.ClusterFile;
import io.muster.controller.store.Charter;
import io.muster.controller.store.Postgres;
import io.muster.controller.store.Removal;
import io.muster.core.api.StoreAddress;
import io.muster.core.value.Bytes;
import io.muster.protocol.CertificateAuthority;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * {@code muster store move}. The cluster is in SQLite until the note of its store is replaced, and in PostgreSQL from
 * then on, so after an interruption at any point {@code muster up} starts it whole.
 */
final class StoreMove {
    private static final OptionTable<StoreMove> OPTIONS = new OptionTable<>(
            "muster store move",
            """
            URL
            Moves a cluster's store from SQLite to postgresql://USER@HOST:5432/DATABASE. Running jobs go on.""",
            2,
            List.of(
                    Option.of(
                            "--home=DIR",
                            "The cluster's folder; by default as for muster up",
                            (to, value) -> to.home = new Home(LaunchOptions.path(value))),
                    Option.of(
                            "--password-file=FILE",
                            "Has the password on its first line, and is readable by its owner alone",
                            (to, value) -> to.passwordFile = LaunchOptions.path(value)
                                    .toAbsolutePath()
                                    .normalize()
                                    .toString()),
                    Option.of(
                            "--schema=NAME",
                            "By default muster_ and the cluster's name",
                            (to, value) -> to.schema = value)));

    private Home home;
    private @Nullable String passwordFile;
    private @Nullable String schema;

    private StoreMove(Home home) {
        this.home = home;
    }

    static int run(List<String> words) throws IOException, InterruptedException {
        CommandLine<StoreMove> line = OPTIONS.parse(words, false);
        if (line.has("help") || line.has("usage")) {
            System.out.print(OPTIONS.help());
            return 0;
        }
        if (line.operands().size() != 2 || !line.operands().getFirst().equals("move")) {
            throw new LaunchException(
                    "Write it like this: muster store move postgresql://USER@HOST/DATABASE --password-file FILE");
        }
        var move = new StoreMove(Home.byDefault());
        OPTIONS.apply(line.options(), move);
        move.to(new StoreAddress(line.operands().getLast(), move.schema, move.passwordFile));
        return 0;
    }

    private void to(StoreAddress given) throws IOException, InterruptedException {
        var cluster = new LocalCluster(home);
        if (!home.hasStore() || home.hasJoined()) {
            throw new LaunchException(
                    "%s is not the home of a cluster's first controller. Name that with --home. A new cluster needs no move: put 'store' in its cluster.yaml."
                            .formatted(home));
        }
        var stopped = new AtomicBoolean();
        try (var _ = cluster.takeTurn()) {
            boolean running = cluster.isRunning();
            move(given, () -> stopped.set(running));
        } finally {
            if (stopped.get()) {
                System.out.println(cluster.up(null, null).summary());
            }
        }
    }

    /** Whatever can be checked is, before anything is stopped. */
    private void move(StoreAddress given, Runnable stopping) throws IOException, InterruptedException {
        var store = new HomeStore(home);
        if (store.isShared()) {
            if (!store.address().orElseThrow().url().equals(given.url())) {
                throw new LaunchException(
                        "The store is already in %s. To take it to another server, use pg_dump, and then change 'store' in cluster.yaml."
                                .formatted(store.server()));
            }
            setAside();
            System.out.printf("The store is already in %s.%n", store.server());
            return;
        }
        String name = home.runningLayout().settings().name();
        StoreAddress address = HomeStore.named(given, name);
        String password = HomeStore.passwordOf(address);
        Postgres server = HomeStore.server(address, password);
        String authority = CertificateAuthority.open(home.keys()).pin();
        if (HomeStore.checkOwner(server, authority).filter(Postgres.Owner::used).isPresent()) {
            throw new LaunchException(
                    "%s already holds this cluster's jobs. Name another with --schema.".formatted(server));
        }
        checkUnedited();
        server.prepare();

        stopping.run();
        Daemon.CONTROLLER.stop(home);
        store.checkSqlite();
        byte[] config = ClusterFile.withStore(Home.contentOf(home.runningConfig()), address);
        long rows = Removal.copy(home.store(), server, authority, new Charter(name, Bytes.of(config)));
        // The next agent serves this host's commands.
        Daemon.AGENT.stop(home);
        store.note(address, password);
        Home.writeDurably(home.config(), config);
        home.keepRunningConfig(config);
        System.out.printf(
                "Moved %d rows to %s, and checked them. The old store is kept as %s.%n", rows, server, setAside());
    }

    private void checkUnedited() throws IOException {
        if (!Arrays.equals(Home.contentOf(home.config()), Home.contentOf(home.runningConfig()))) {
            throw new LaunchException(
                    "%s has changes that are not in force. Undo them, or first run: scontrol reconfigure"
                            .formatted(home.config()));
        }
    }

    private Path setAside() throws IOException {
        Path kept = home.store().resolveSibling("moved.db");
        if (Files.exists(home.store())) {
            Files.move(home.store(), kept, StandardCopyOption.ATOMIC_MOVE);
        }
        return kept;
    }
}
