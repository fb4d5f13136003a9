package io.muster.app;

import io.muster.commands.option.CommandLine;
import io.muster.commands.option.Option;
import io.muster.commands.option.OptionTable;
import io.muster.controller.store.Backups;
import io.muster.controller.store.Charter;
import io.muster.controller.store.Postgres;
import io.muster.controller.store.Removal;
import io.muster.core.api.UnavailableException;
import io.muster.core.state.Site;
import io.muster.core.user.Identity;
import io.muster.core.value.Bytes;
import io.muster.protocol.CertificateAuthority;
import io.muster.protocol.Json;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** {@code muster backup} and {@code muster restore}. A backup is a ZIP archive of files as they lie in a home. */
final class Backup {
    private static final int FORMAT = 1;
    private static final String MANIFEST = "backup.json";
    private static final String STORE = "state/muster.db";

    /** What is saved besides the store, and all that is ever unpacked. */
    private static final Pattern SAVED =
            Pattern.compile("cluster\\.yaml|keys/\\w[\\w.-]*|state/(port|cluster-id|running\\.yaml|[\\w-]+\\.json)");

    private static final Option<Backup> HOME = Option.of(
            "--home=DIR",
            "The cluster's folder; by default as for muster up",
            (to, value) -> to.home = new Home(LaunchOptions.path(value)));
    private static final OptionTable<Backup> BACKUP = new OptionTable<>(
            "muster backup",
            "FILE\nSaves a cluster's store, keys and configuration, running or not, to a new file that only you can read.\nIf FILE is a folder, the backup gets a name with the time in it.",
            2,
            List.of(HOME));
    private static final OptionTable<Backup> RESTORE = new OptionTable<>(
            "muster restore",
            "FILE\nPuts a backup in place. The controller must be stopped. What it replaces is kept in the home.",
            2,
            List.of(HOME, Option.of("--force", "Go on even if the home holds a store", (to, _) -> to.force = true)));

    private Home home;
    private boolean force;

    record Manifest(int format, String muster, String cluster, Instant at) {}

    private Backup(Home home) {
        this.home = home;
    }

    static int run(String verb, List<String> words) throws IOException, InterruptedException {
        OptionTable<Backup> table = verb.equals("backup") ? BACKUP : RESTORE;
        CommandLine<Backup> line = table.parse(words, false);
        if (line.has("help") || line.has("usage")) {
            System.out.print(table.help());
            return 0;
        }
        if (line.operands().size() != 1) {
            throw new LaunchException("Name one file: muster %s FILE".formatted(verb));
        }
        var backup = new Backup(Home.byDefault());
        table.apply(line.options(), backup);
        Path file = LaunchOptions.path(line.operands().getFirst()).toAbsolutePath();
        var cluster = new LocalCluster(backup.home);
        if (verb.equals("backup")) {
            backup.save(file);
        } else {
            backup.restore(file, cluster);
        }
        return 0;
    }

    private void save(Path given) throws IOException {
        Optional<Postgres> server = serverOf(home);
        if (server.isEmpty() && !Files.exists(home.store())) {
            throw new LaunchException("%s has no store to save. Name a controller's home with --home.".formatted(home));
        }
        var noted = new HomeStore(home);
        if (server.isEmpty() && Files.exists(noted.noteFile())) {
            noted.checkSqlite();
        }
        var manifest = new Manifest(
                FORMAT,
                Installation.VERSION,
                home.runningLayout().settings().name(),
                Instant.now().truncatedTo(ChronoUnit.SECONDS));
        Path file = Files.isDirectory(given)
                ? given.resolve("%s-%s.zip".formatted(manifest.cluster, stamp(manifest.at)))
                : given;
        if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            throw new LaunchException("%s exists already. Name a new file, or a folder.".formatted(file));
        }
        Path folder = Objects.requireNonNull(file.getParent());
        if (!Files.isDirectory(folder)) {
            throw new LaunchException("There is no folder %s.".formatted(folder));
        }
        Path scratch = Files.createTempDirectory(folder, ".backup");
        try {
            Path store = scratch.resolve("store");
            server.ifPresentOrElse(shared -> Backups.copy(shared, store), () -> Backups.copy(home.store(), store));
            Path draft = Files.createTempFile(scratch, "zip", null);
            pack(draft, manifest, store);
            sync(draft);
            Files.move(draft, file);
        } finally {
            remove(scratch);
        }
        sync(folder);
        System.out.printf(
                "Saved cluster %s to %s. It holds the cluster's keys, so keep it private.%n", manifest.cluster, file);
    }

    private void pack(Path draft, Manifest manifest, Path store) throws IOException {
        try (var zip = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(draft)))) {
            zip.putNextEntry(new ZipEntry(MANIFEST));
            zip.write(Json.encode(manifest));
            zip.putNextEntry(new ZipEntry(STORE));
            Files.copy(store, zip);
            for (String name : savedIn(home.folder())) {
                zip.putNextEntry(new ZipEntry(name));
                Files.copy(home.folder().resolve(name), zip);
            }
        }
    }

    /** Everything is unpacked, checked and made ready before anything in the home is touched. */
    private void restore(Path file, LocalCluster cluster) throws IOException, InterruptedException {
        if (home.hasJoined()) {
            throw new LaunchException(
                    "%s has joined a cluster. Name a controller's home, or a new folder, with --home.".formatted(home));
        }
        if (!Files.isRegularFile(file)) {
            throw new LaunchException("There is no file %s.".formatted(file));
        }
        home.create();
        try (var _ = cluster.takeTurn()) {
            if (Daemon.CONTROLLER.isRunning(home)) {
                throw new LaunchException(
                        "The cluster in %s is running, and was left as it is. First run muster down or, to keep its jobs running: kill $(cat %s)"
                                .formatted(home, UserFiles.quote(home.run().resolve("controller.pid"))));
            }
            if (holdsStore() && !force) {
                throw new LaunchException(
                        "%s has a store, which may be newer than the backup. To go back all the same, add --force."
                                .formatted(home));
            }
            var draft = new Home(Files.createTempDirectory(home.state(), "restore"));
            try {
                Manifest manifest = unpack(file, draft);
                Backups.Revived revived = prepare(file, draft, manifest);
                Path kept = swap(draft);
                System.out.print("""
                        Restored cluster %s as it was at %s. What it replaced is in %s.
                        Waiting jobs that are held, since they may have run meanwhile: %d. To let one start: scontrol release JOB
                        Jobs that were running: %d. The next job gets the id %d.
                        Machines rented since the backup will be ended, so no other copy of this cluster may be running.
                        Start it with: muster up --detach --home %s
                        """.formatted(
                                manifest.cluster,
                                manifest.at,
                                kept,
                                revived.held(),
                                revived.running(),
                                revived.nextJob(),
                                UserFiles.quote(home)));
            } finally {
                remove(draft.folder());
            }
        }
    }

    /** One in PostgreSQL that still holds the cluster is never left behind, since a standby could go on with it. */
    private boolean holdsStore() {
        try {
            serverOf(home).ifPresent(Backup::checkVacant);
            return Files.exists(home.store());
        } catch (UnavailableException _) {
            return true;
        }
    }

    private static void checkVacant(Postgres server) {
        if (server.owner().filter(Postgres.Owner::used).isPresent()) {
            throw new LaunchException(
                    "%s still holds a cluster. Stop its controllers, and set it aside with ALTER SCHEMA ... RENAME TO, or drop it."
                            .formatted(server));
        }
    }

    private static Manifest unpack(Path file, Home draft) throws IOException {
        try (var zip = new ZipFile(file.toFile())) {
            if (zip.getEntry(MANIFEST) == null || zip.getEntry(STORE) == null) {
                throw new ZipException("it has no store");
            }
            for (ZipEntry entry : Collections.list(zip.entries())) {
                if (List.of(MANIFEST, STORE).contains(entry.getName())
                        || SAVED.matcher(entry.getName()).matches()) {
                    Path target = draft.folder().resolve(entry.getName());
                    Files.createDirectories(target.getParent());
                    try (var content = new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
                        Files.copy(content, target);
                        if (content.getChecksum().getValue() != entry.getCrc()) {
                            throw new ZipException(entry.getName() + " fails its checksum");
                        }
                    }
                    Files.setPosixFilePermissions(
                            target,
                            PosixFilePermissions.fromString(
                                    entry.getName().equals("cluster.yaml") ? Home.READABLE : Home.SECRET));
                }
            }
        } catch (ZipException | EOFException e) {
            throw new LaunchException(
                    "%s is damaged, or is not from muster backup: %s.".formatted(file, e.getMessage()));
        }
        Manifest manifest = Json.decode(Files.readAllBytes(draft.folder().resolve(MANIFEST)), Manifest.class);
        if (manifest.format > FORMAT) {
            throw new LaunchException(
                    "%s was made by a newer Muster, %s. Restore it with that build.".formatted(file, manifest.muster));
        }
        return manifest;
    }

    private Backups.Revived prepare(Path file, Home draft, Manifest manifest) throws IOException {
        Backups.checkNotNewer(draft.store(), file);
        Path authority = Path.of("keys", "authority.crt");
        boolean ours = Files.exists(home.store())
                && Arrays.equals(
                        Home.contentOf(home.folder().resolve(authority)),
                        Home.contentOf(draft.folder().resolve(authority)));
        var site = new Site(draft.runningLayout(), Identity.unnamed(Home.ownUserId()));
        Backups.Revived revived = Backups.revive(
                draft.store(), site, ours ? home.store() : null, Instant.now().truncatedTo(ChronoUnit.MILLIS));
        Optional<Postgres> server = serverOf(draft);
        if (server.isPresent()) {
            checkVacant(server.get());
            var charter = new Charter(manifest.cluster, Bytes.of(Home.contentOf(draft.runningConfig())));
            Removal.copy(
                    draft.store(),
                    server.get(),
                    CertificateAuthority.open(draft.keys()).pin(),
                    charter);
            Files.delete(draft.store());
        }
        return revived;
    }

    /** The store goes first and comes last, so that an interruption leaves none among the wrong keys. */
    private Path swap(Home draft) throws IOException, InterruptedException {
        Daemon.AGENT.stop(home);
        Path kept = Files.createTempDirectory(home.state(), "replaced-" + stamp(Instant.now()) + "-");
        move(List.of(STORE, STORE + "-wal", STORE + "-shm"), home.folder(), kept);
        move(savedIn(home.folder()), home.folder(), kept);
        var _ = home.hostCredentials();
        move(savedIn(draft.folder()), draft.folder(), home.folder());
        move(List.of(STORE), draft.folder(), home.folder());
        for (Path folder : List.of(home.keys(), home.state(), home.folder())) {
            sync(folder);
        }
        return kept;
    }

    static Optional<Postgres> serverOf(Home home) {
        var store = new HomeStore(home);
        return store.isShared() ? Optional.of(store.server()) : Optional.empty();
    }

    private static void move(List<String> names, Path from, Path to) throws IOException {
        for (String name : names) {
            if (Files.exists(from.resolve(name))) {
                sync(from.resolve(name));
                Files.createDirectories(to.resolve(name).getParent());
                Files.move(from.resolve(name), to.resolve(name));
            }
        }
    }

    private static List<String> savedIn(Path folder) throws IOException {
        var names = new ArrayList<String>();
        for (Path part : List.of(folder, folder.resolve("keys"), folder.resolve("state"))) {
            try (Stream<Path> files = Files.isDirectory(part) ? Files.list(part) : Stream.empty()) {
                files.filter(Files::isRegularFile)
                        .map(file -> folder.relativize(file).toString())
                        .filter(SAVED.asMatchPredicate())
                        .sorted()
                        .forEach(names::add);
            }
        }
        return names;
    }

    private static String stamp(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS).toString().replaceAll("[-:]", "");
    }

    private static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }

    private static void remove(Path folder) throws IOException {
        try (Stream<Path> left = Files.walk(folder)) {
            for (Path entry : left.toList().reversed()) {
                Files.delete(entry);
            }
        }
    }
}
