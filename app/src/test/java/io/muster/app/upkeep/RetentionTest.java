package io.muster.app.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.RealCluster;
import io.muster.app.TestDatabase;
import io.muster.app.sim.InMemory;
import io.muster.app.sim.SimulatedCluster;
import io.muster.controller.store.Backups;
import io.muster.controller.store.Charter;
import io.muster.controller.store.Postgres;
import io.muster.controller.store.SqlStore;
import io.muster.controller.store.Store;
import io.muster.core.api.Layout;
import io.muster.core.rules.NodeControl;
import io.muster.core.rules.Transaction;
import io.muster.core.state.Site;
import io.muster.core.upkeep.Retention;
import io.muster.core.upkeep.Upkeep;
import io.muster.core.user.Identity;
import io.muster.core.value.Bytes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** History that is deleted on purpose, and history that a restore has lost. */
class RetentionTest {
    private static final Duration DAY = Duration.ofDays(1);

    @InMemory
    Path folder;

    @Test
    void oldHistoryGoesAndNothingThatIsInUse() throws Exception {
        sweep(() -> SqlStore.sqlite(store()), () -> DriverManager.getConnection("jdbc:sqlite:" + store()));
    }

    @Test
    @Tag(RealCluster.TAG)
    void likewiseInPostgresWhoseBackupOpensAsAFile() throws Exception {
        TestDatabase database = TestDatabase.shared();
        String schema = database.newSchema();
        Postgres server = database.at(database.url(), schema);
        server.found(TestDatabase.AUTHORITY, new Charter("local", Bytes.EMPTY));
        sweep(TestDatabase.stores(server), () -> database.connect(schema));

        Backups.copy(server, store());
        try (var cluster = SimulatedCluster.standard(folder)) {
            assertThat(cluster.out("scontrol write batch_script 306 -")).contains("again");
        }
    }

    @Test
    void aScriptThatIsSubmittedAgainWhileItWaitsToBeDeletedIsKept() {
        try (var cluster = new SimulatedCluster(folder, keepingFor(DAY))) {
            // More than one commit's worth, so that some are deleted only after they have been submitted again.
            IntStream.range(0, 250).forEach(each -> cluster.out("sbatch --hold --wrap job" + each));
            cluster.out("scancel --me");
            cluster.engine().hold("sweeper"::equals);
            cluster.pass(DAY.plusHours(1));
            while (!cluster.out("sacct -n -X -S 2030-01-01").isEmpty()) {
                cluster.engine().release("sweeper");
            }
            cluster.engine().release("sweeper");

            IntStream.range(0, 250).forEach(each -> cluster.out("sbatch --hold --wrap job" + each));
            cluster.engine().hold(_ -> false);
            cluster.engine().release("sweeper");
            cluster.restart();

            IntStream.range(0, 250)
                    .forEach(each -> assertThat(cluster.out("scontrol write batch_script %d -".formatted(251 + each)))
                            .endsWith("job" + each));
        }
    }

    @Test
    void afterARestoreNoJobRunsTwiceAndNoIdIsUsedAgain() throws IOException {
        var file = new AtomicReference<>(store());
        Path copy = folder.resolve("copy.db");
        Layout layout = SimulatedCluster.standardLayout();
        try (var cluster = new SimulatedCluster(() -> SqlStore.sqlite(file.get()), layout)) {
            String brief = cluster.submit("-w cpu1 --exclusive");
            String waiting = cluster.submit("-w cpu1 --exclusive");
            String lasting = cluster.submit("-w cpu2");
            Backups.copy(store(), copy);
            Path second = Files.copy(copy, folder.resolve("second.db"));
            cluster.exit(brief, 0);
            cluster.exit(waiting, 0);
            cluster.exit(cluster.submit(""), 0);
            cluster.stop();

            var site = new Site(layout, Identity.ROOT);
            assertThat(Backups.revive(second, site, null, cluster.now()).nextJob())
                    .isEqualTo(1_000_004);
            assertThat(Backups.revive(copy, site, store(), cluster.now())).isEqualTo(new Backups.Revived(1, 2, 5));
            file.set(copy);
            cluster.start();

            assertThat(cluster.launches())
                    .extracting(launch -> launch.job().label())
                    .containsExactly(lasting);
            assertThat(cluster.out("squeue -h -t all -S i -o %T").lines())
                    .containsExactly("NODE_FAIL", "PENDING", "RUNNING");
            assertThat(cluster.show(waiting, "%r")).isEqualTo("JobHeldUser");
            assertThat(cluster.submit("")).isEqualTo("5");
        }
    }

    @Test
    void aJobWhoseNodeIsNeverHeardAfterARestoreIsHeldAndNotRunAgain() {
        Layout layout = SimulatedCluster.standardLayout();
        try (var cluster = new SimulatedCluster(folder, layout)) {
            String job = cluster.submit("-w cpu1");
            cluster.stop();
            Backups.revive(store(), new Site(layout, Identity.ROOT), null, cluster.now());
            try (Store store = SqlStore.sqlite(store())) {
                var tx = new Transaction(
                        store.load(new Site(layout, Identity.ROOT), cluster.now()), cluster.now(), null);
                NodeControl.stopped(tx, "cpu1");
                store.commit(tx.state().site(), tx.finish());
            }
            cluster.start();

            assertThat(cluster.show(job, "%T,%r")).isEqualTo("PENDING,JobHeldUser");
        }
    }

    private void sweep(Supplier<Store> stores, Callable<Connection> connections) throws Exception {
        try (var cluster = new SimulatedCluster(stores, keepingFor(DAY));
                Connection connection = connections.call()) {
            cluster.out("sbatch --hold --wrap kept");
            cluster.submit("--array=1-2");
            cluster.exit("2_1", 0);
            cluster.out("sbatch --hold --wrap again");
            for (int each = 0; each < 301; each++) {
                cluster.out("sbatch --hold -J old -d afterany:1 --wrap old" + each);
            }
            cluster.out("scancel --name=old");
            cluster.out("scancel 4");
            cluster.out("scontrol update NodeName=cpu[3-4] State=DRAIN Reason=fan");
            cluster.out("scontrol update NodeName=cpu3 State=RESUME");
            cluster.out("scontrol update JobId=2_2 TimeLimit=2-0");
            cluster.pass(Duration.ofHours(23));
            assertThat(count(connection, "job")).isEqualTo(305);

            cluster.pass(Duration.ofHours(2));

            assertThat(cluster.out("sacct -n -X -P -j 1,2,4,5,305 -o JobID").lines())
                    .containsExactly("1", "2_1", "2_2");
            assertThat(cluster.out("sacctmgr -n -P show event all_time format=node"))
                    .isEqualTo("cpu4");
            assertThat(Stream.of("job_link", "audit", "job_event WHERE job_id > 3")
                            .map(table -> count(connection, table)))
                    .containsExactly(0L, 1L, 0L);
            assertThat(count(connection, "content"))
                    .as("two scripts, and what all share")
                    .isLessThanOrEqualTo(4);
            assertThat(cluster.out("sbatch --parsable --hold --wrap again")).isEqualTo("306");
            cluster.restart();
            assertThat(cluster.out("scontrol write batch_script 306 -")).contains("again");
            assertThat(cluster.out("scontrol write batch_script 1 -")).contains("kept");
        }
    }

    private static long count(Connection connection, String rows) {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SELECT COUNT(*) FROM " + rows)) {
            row.next();
            return row.getLong(1);
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }

    private static Layout keepingFor(Duration period) {
        Layout layout = SimulatedCluster.standardLayout();
        var all =
                new Retention(Stream.of(Retention.Kind.values()).collect(Collectors.toMap(kind -> kind, _ -> period)));
        return new Layout(
                layout.settings().withUpkeep(Upkeep.DEFAULT.withHistory(all)), layout.nodes(), layout.partitions());
    }

    private Path store() {
        return folder.resolve("muster.db");
    }
}
