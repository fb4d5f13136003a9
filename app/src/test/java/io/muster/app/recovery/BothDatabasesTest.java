package io.muster.app.recovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.muster.app.TestDatabase;
import io.muster.app.sim.InMemory;
import io.muster.app.sim.SimulatedCluster;
import io.muster.controller.store.Charter;
import io.muster.controller.store.Listings;
import io.muster.controller.store.Postgres;
import io.muster.controller.store.Removal;
import io.muster.controller.store.SqlStore;
import io.muster.controller.store.Store;
import io.muster.core.api.HistoryQuery;
import io.muster.core.api.JobFilter;
import io.muster.core.audit.AuditQuery;
import io.muster.core.catalog.JobCatalog;
import io.muster.core.catalog.JobLoad;
import io.muster.core.catalog.JobSearch;
import io.muster.core.job.Announcement;
import io.muster.core.job.Job;
import io.muster.core.job.JobRef;
import io.muster.core.job.Status;
import io.muster.core.value.Bytes;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.constantpool.StringEntry;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Holds the migrations and the queries to SQLite and to a real PostgreSQL alike. */
class BothDatabasesTest {
    private static final Charter CHARTER = new Charter("scenes", Bytes.EMPTY);
    private static final Instant END = Instant.parse("2100-01-01T00:00:00Z");

    /** PostgreSQL's complaint about a parameter that only its value would give a type. */
    private static final String UNTYPED = "42P18";

    private static TestDatabase database;

    @InMemory
    Path folder;

    @BeforeAll
    static void startServer() throws IOException, InterruptedException {
        database = TestDatabase.shared();
    }

    @Test
    void everyStatementThatSqliteTakesIsGoodInPostgres() throws IOException, SQLException {
        String schema = database.newSchema();
        database.at(database.url(), schema).found(TestDatabase.AUTHORITY, CHARTER);
        Path file = folder.resolve("muster.db");
        SqlStore.sqlite(file).close();
        var faults = new ArrayList<String>();
        int shared = 0;

        try (Connection sqlite = Sample.connect(file);
                Connection postgres = database.connect(schema)) {
            for (String sql : statements()) {
                if (faultIn(sqlite, sql).isEmpty()) {
                    shared++;
                    faultIn(postgres, sql)
                            .filter(fault -> !UNTYPED.equals(fault.getSQLState()))
                            .ifPresent(fault -> faults.add(sql + ": " + fault.getMessage()));
                }
            }
        }

        assertThat(faults).isEmpty();
        assertThat(shared).isGreaterThan(60);
    }

    @Test
    void aClustersWholeLifeReadsTheSameFromBothAndFromAMovedCopy() throws IOException {
        Path file = folder.resolve("muster.db");
        Supplier<Store> postgres = TestDatabase.stores(database.founded("scenes"));
        try (var silent = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            Scenes.play(() -> twins(SqlStore.sqlite(file), postgres.get()), silent.getLocalPort());
        }
        Postgres moved = database.at(database.url(), database.newSchema());

        long rows = Removal.copy(file, moved, TestDatabase.AUTHORITY, CHARTER);

        assertThat(Removal.copy(file, moved, TestDatabase.AUTHORITY, CHARTER))
                .isEqualTo(rows)
                .isGreaterThan(300);
        try (Store original = SqlStore.sqlite(file);
                Store written = postgres.get();
                Store copy = TestDatabase.stores(moved).get()) {
            assertThat(contentOf(written)).isEqualTo(contentOf(original));
            assertThat(contentOf(copy)).isEqualTo(contentOf(original));
            assertThat(copy.secret("job credentials")).isEqualTo(original.secret("job credentials"));
        }
        assertThatThrownBy(() -> Removal.copy(file, moved, TestDatabase.AUTHORITY, CHARTER))
                .hasMessageContaining("already holds a cluster");
    }

    @Test
    void aQueueOutlivesItsControllerInPostgresWhateverItsJobsAreCalled() {
        try (var cluster = new SimulatedCluster(
                TestDatabase.stores(database.founded("local")), SimulatedCluster.standardLayout())) {
            String running = cluster.submit("-J 'a\0b%_é'");
            String waiting = cluster.submit("-a 1-3 -d afterok:" + running);

            cluster.restart();
            cluster.exit(running, 0);

            assertThat(cluster.out("sacct -nXP -o state -j " + running)).isEqualToIgnoringWhitespace("COMPLETED");
            assertThat(cluster.show(waiting, "%T")).isEqualToIgnoringWhitespace("RUNNING RUNNING RUNNING");
        }
    }

    /** The answers to every query. */
    private static List<Object> contentOf(Store store) {
        var jobs = new ArrayList<Job>();
        store.history(new HistoryQuery(JobFilter.ALL, Instant.EPOCH, END, true), jobs::addAll);
        Listings listings = store.listings();
        var cursor = new JobCatalog.Cursor(END.toEpochMilli(), 0);
        assertThat(listings.loads(Instant.EPOCH, cursor, 1000))
                .containsExactlyInAnyOrderElementsOf(
                        jobs.stream().filter(Job::ended).map(JobLoad::of).toList());
        var answers = new ArrayList<Object>(List.of(
                jobs,
                store.steps(jobs.stream().map(Job::attempt).toList(), false),
                store.declaredAccounts(),
                Set.copyOf(store.outages(Instant.EPOCH, END)),
                store.cloudEvents(1000),
                store.machines(Instant.EPOCH, END),
                store.sessions(),
                store.nextAnnouncement(Announcement.Channel.MAIL),
                store.audit(AuditQuery.latest(1000)),
                store.audit(new AuditQuery(Long.MAX_VALUE, 5, Instant.EPOCH, "root", null, "JOB")),
                listings.ended(new JobSearch("", null, null, "", null), null, 1000),
                listings.ended(new JobSearch("TRAIN", 1001L, Status.COMPLETED, "batch", Instant.EPOCH), cursor, 9)));
        store.machines(Instant.EPOCH, END).forEach(machine -> answers.add(store.bootLog(machine.nodeName())));
        for (Job job : jobs) {
            store.history(HistoryQuery.of(List.of(JobRef.of(job.id()))), answers::add);
            answers.addAll(List.of(
                    store.events(job.id()),
                    store.payload(job.payload()),
                    listings.tally(job.leadId()),
                    listings.tasks(job.leadId(), job.status(), new JobCatalog.Cursor(0, 0), 9),
                    Set.copyOf(listings.links(job.leadId(), 9)),
                    listings.use(job.attempt())));
        }
        return answers;
    }

    /** Makes every call on both, and answers from the first. */
    private static Store twins(Store first, Store second) {
        return (Store) Proxy.newProxyInstance(
                Store.class.getClassLoader(), new Class<?>[] {Store.class}, (_, method, arguments) -> {
                    try {
                        if (!method.getName().equals("history")) {
                            method.invoke(second, arguments);
                        }
                        return method.invoke(first, arguments);
                    } catch (InvocationTargetException e) {
                        throw new AssertionError(e.getCause());
                    }
                });
    }

    /** Every constant of the store's classes that begins like SQL, but for those that ask SQLite about itself. */
    private static Set<String> statements() throws IOException {
        var found = new TreeSet<String>();
        for (JavaClass type : new ClassFileImporter().importPackagesOf(Store.class)) {
            try (var in = Store.class.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
                for (PoolEntry entry : ClassFile.of().parse(in.readAllBytes()).constantPool()) {
                    if (entry instanceof StringEntry text
                            && text.stringValue().matches("(?s)(SELECT|INSERT|UPDATE|DELETE|WITH) .*")
                            && !text.stringValue().matches("(?s).*(sqlite_|pragma_|\\x01|%s).*")) {
                        found.add(text.stringValue());
                    }
                }
            }
        }
        return found;
    }

    private static Optional<SQLException> faultIn(Connection connection, String sql) {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.getParameterMetaData();
            return Optional.empty();
        } catch (SQLException e) {
            return Optional.of(e);
        }
    }
}
