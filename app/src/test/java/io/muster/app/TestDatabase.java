package io.muster.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.muster.controller.store.Charter;
import io.muster.controller.store.Lease;
import io.muster.controller.store.Postgres;
import io.muster.controller.store.Seats;
import io.muster.controller.store.Store;
import io.muster.core.api.StoreAddress;
import io.muster.core.value.Bytes;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A real PostgreSQL server on loopback. The tests share one, each in a schema of its own, and it ends with their JVM. */
public final class TestDatabase {
    public static final String AUTHORITY = "pin";

    private static @Nullable TestDatabase shared;

    private final AtomicInteger schemas = new AtomicInteger();
    private final Path folder;
    private final int port;

    private TestDatabase() throws IOException, InterruptedException {
        var _ = TestServer.program("postgresql", "postgres");
        folder = Files.createTempDirectory(Path.of("/dev/shm"), "muster-test");
        try (var free = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Runtime.getRuntime().addShutdownHook(new Thread(() -> control("remove")));
        control("start", "127.0.0.1", Integer.toString(port));
    }

    public static synchronized TestDatabase shared() throws IOException, InterruptedException {
        if (shared == null) {
            shared = new TestDatabase();
        }
        return shared;
    }

    public int port() {
        return port;
    }

    public String url() {
        return "postgresql://muster@127.0.0.1:%d/postgres".formatted(port);
    }

    public Path passwordFile() {
        return folder.resolve("password");
    }

    public String newSchema() {
        return "test" + schemas.incrementAndGet();
    }

    public Postgres at(String url, String schema) {
        return new Postgres(new StoreAddress(url, null, null), schema, this::password);
    }

    /** A new, empty store of a cluster of this name. */
    public Postgres founded(String cluster) {
        Postgres server = at(url(), newSchema());
        server.found(AUTHORITY, new Charter(cluster, Bytes.EMPTY));
        return server;
    }

    /** A controller's part in the lease, on a clock of the test's. */
    public static Lease lease(Postgres server, String name, LongSupplier nanos) {
        var seat = new Seats.Seat(name, "host", List.of("127.0.0.1"), 1, "");
        return new Lease(server, AUTHORITY, seat, nanos, Duration.ZERO);
    }

    /** Gives each controller in turn the store, under a lease that never runs out. */
    public static Supplier<Store> stores(Postgres server) {
        var last = new AtomicReference<Lease>();
        return () -> {
            Lease lease = lease(server, Seats.FIRST, () -> 0);
            Optional.ofNullable(last.getAndSet(lease)).ifPresent(Lease::close);
            return lease.round(true).tenure().openStore();
        };
    }

    public Connection connect(String schema) throws SQLException {
        return DriverManager.getConnection(
                "jdbc:postgresql://127.0.0.1:%d/postgres?currentSchema=%s".formatted(port, schema),
                "muster",
                password());
    }

    public void execute(String schema, String sql) throws SQLException {
        try (Connection connection = connect(schema);
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private String password() {
        try {
            return Files.readString(passwordFile()).strip();
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    private void control(String verb, String... arguments) {
        try {
            Process process = new ProcessBuilder(Stream.concat(
                                    Stream.of(RealCluster.CHECKOUT + "/tools/test-postgres", verb, folder.toString()),
                                    Stream.of(arguments))
                            .toList())
                    .redirectErrorStream(true)
                    .start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            assertThat(process.waitFor()).as(output).isZero();
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}
