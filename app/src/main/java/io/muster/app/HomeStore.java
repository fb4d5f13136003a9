package io.muster.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.muster.controller.store.Charter;
import io.muster.controller.store.Postgres;
import io.muster.controller.store.SqlStore;
import io.muster.controller.store.Sqlite;
import io.muster.controller.store.Store;
import io.muster.core.api.StoreAddress;
import io.muster.core.value.BadInputException;
import io.muster.protocol.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a home's store is. That is noted once there is one, so a store that has gone is missed, and never made afresh.
 * The note, and not the configuration, is what the daemons go by.
 */
record HomeStore(Home home) {
    /** {@code postgres} has its schema named, and is null for the home's own SQLite file. */
    record Note(@Nullable StoreAddress postgres) {}

    Path noteFile() {
        return home.state().resolve("store.json");
    }

    /** Why the controller cannot lead, for as long as that is so. */
    Path troubleFile() {
        return home.state().resolve("store.trouble");
    }

    /** Where in PostgreSQL, if it is there. */
    Optional<StoreAddress> address() {
        try {
            return Files.exists(noteFile())
                    ? Optional.ofNullable(Json.decode(Files.readAllBytes(noteFile()), Note.class)
                            .postgres())
                    : Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    boolean isShared() {
        return address().isPresent();
    }

    Postgres server() {
        StoreAddress address = address().orElseThrow();
        return new Postgres(address, requireNonNull(address.schema()), this::password);
    }

    /** A place that has yet to be noted. */
    static Postgres server(StoreAddress address, String password) {
        return new Postgres(address, requireNonNull(address.schema()), () -> password);
    }

    String password() {
        try {
            return new String(Home.contentOf(passwordCopy()), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The file that only a controller with its store to itself opens. */
    Store openSqlite() throws IOException {
        boolean noted = Files.exists(noteFile());
        if (noted) {
            checkSqlite();
        }
        Store store = SqlStore.sqlite(home.store());
        if (!noted) {
            var _ = store.secret("cluster id");
            Home.writeDurably(noteFile(), Json.encode(new Note(null)));
        }
        return store;
    }

    void checkSqlite() throws IOException {
        Optional<String> damage = Sqlite.damageOf(home.store());
        if (damage.isPresent()) {
            throw new LaunchException(
                    ("The store %s %s. It has been left as it is, and running jobs go on. Put it back from a backup."
                                    + " To give up the queue and the history instead, run muster down, and remove %1$s* and %s.")
                            .formatted(home.store(), damage.get(), noteFile()));
        }
    }

    /**
     * Makes the store of a new cluster, or checks that a configuration names the one that the cluster has.
     *
     * @param wanted as the configuration has it
     * @param changed whether that differs from the one that last ran here
     */
    void prepare(Optional<StoreAddress> wanted, Charter charter, boolean changed, String authority) throws IOException {
        Optional<StoreAddress> noted = address();
        if (noted.isPresent() && !changed) {
            refreshPassword();
        } else if (noted.isPresent()) {
            reconfigure(noted.get(), wanted, charter, authority);
        } else if (wanted.isEmpty()) {
            if (!Files.exists(noteFile())) {
                home.createStore();
            }
        } else if (Files.exists(noteFile()) || (Files.exists(home.store()) && Files.size(home.store()) > 0)) {
            throw new LaunchException(
                    "The cluster in %s keeps its jobs in SQLite, and would lose them. Take 'store' out of the file, and run: muster store move %s"
                            .formatted(home, wanted.get().url()));
        } else {
            StoreAddress address = named(wanted.get(), charter.cluster());
            String password = passwordOf(address);
            Postgres server = server(address, password);
            Optional<Postgres.Owner> owner = checkOwner(server, authority);
            if (owner.isEmpty() || !owner.get().used()) {
                server.found(authority, charter);
            }
            note(address, password);
        }
    }

    /** Refuses a live change of the configuration that would name another store. */
    void checkUnmoved(Optional<StoreAddress> wanted) {
        Optional<StoreAddress> noted = address();
        if (!noted.equals(
                wanted.map(address -> noted.map(old -> inherit(address, old)).orElse(address)))) {
            throw new BadInputException(
                    noted.isPresent()
                            ? "'store' cannot change while the cluster runs. Leave it as it is in " + home.config()
                            : "The store is moved to PostgreSQL by a command of its own: muster store move URL");
        }
    }

    /** The password's file is read again, where this host has it. */
    void refreshPassword() throws IOException {
        StoreAddress address = address().orElseThrow();
        if (address.passwordFile() != null && Files.exists(Path.of(address.passwordFile()))) {
            String password = passwordOf(address);
            if (!password.equals(password())) {
                keep(password);
            }
        }
    }

    /** From this moment on, the cluster's store is there. */
    void note(StoreAddress address, String password) throws IOException {
        keep(password);
        Home.writeDurably(noteFile(), Json.encode(new Note(address)));
    }

    static StoreAddress named(StoreAddress address, String cluster) {
        return new StoreAddress(
                address.url(),
                requireNonNullElse(address.schema(), StoreAddress.schemaOf(cluster)),
                address.passwordFile());
    }

    /** Throws if the store there is another cluster's. */
    static Optional<Postgres.Owner> checkOwner(Postgres server, String authority) {
        Optional<Postgres.Owner> owner = server.owner();
        if (owner.isPresent() && !owner.get().authority().equals(authority)) {
            throw new LaunchException(("%s holds another cluster, %s. Give this one a name or a schema of its own."
                            + " To add a standby to that one, run there: muster token --standby")
                    .formatted(server, owner.get().cluster()));
        }
        return owner;
    }

    /** The file's first line. */
    static String passwordOf(StoreAddress address) throws IOException {
        if (address.passwordFile() == null) {
            return "";
        }
        Path file = Path.of(address.passwordFile());
        if (!PosixFilePermissions.toString(Files.getPosixFilePermissions(file)).endsWith("------")) {
            throw new LaunchException(
                    "Others can read or change the database's password. Run: chmod 600 " + UserFiles.quote(file));
        }
        return new String(Files.readAllBytes(file), UTF_8)
                .replaceFirst("^\uFEFF", "")
                .lines()
                .findFirst()
                .filter(line -> !line.isEmpty())
                .orElseThrow(() -> new LaunchException(
                        "%s is empty. Put the database's password on its first line.".formatted(file)));
    }

    /** The server may have moved, as long as the cluster's data has moved with it. */
    private void reconfigure(StoreAddress noted, Optional<StoreAddress> wanted, Charter charter, String authority)
            throws IOException {
        StoreAddress address = inherit(
                wanted.orElseThrow(() -> new LaunchException(
                        "The cluster in %s keeps its jobs in %s, and would lose them. Put 'store' back in the file."
                                .formatted(home, server()))),
                noted);
        String password = passwordOf(address);
        Postgres server = server(address, password);
        if (checkOwner(server, authority).isEmpty()) {
            throw new LaunchException(
                    "%s does not hold this cluster, whose store was %s. Correct 'store', or restore the database from a backup."
                            .formatted(server, server()));
        }
        if (!server.publishAtRest(charter)) {
            throw new LaunchException(
                    "A controller of this cluster is up with another configuration, and was left as it is. To change it, run muster apply FILE on its host.");
        }
        note(address, password);
    }

    /** A cluster that is renamed keeps its schema. */
    private static StoreAddress inherit(StoreAddress wanted, StoreAddress noted) {
        return wanted.schema() != null ? wanted : new StoreAddress(wanted.url(), noted.schema(), wanted.passwordFile());
    }

    private void keep(String password) throws IOException {
        Home.writeDurably(passwordCopy(), password.getBytes(UTF_8), Home.SECRET);
    }

    private Path passwordCopy() {
        return home.keys().resolve("store.password");
    }
}
