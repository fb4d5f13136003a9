package io.muster.app.standby;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.app.TestDatabase;
import io.muster.app.sim.Person;
import io.muster.app.sim.SimulatedCluster;
import io.muster.controller.store.Charter;
import io.muster.controller.store.Lease;
import io.muster.controller.store.Postgres;
import io.muster.controller.store.Seats;
import io.muster.controller.store.Store;
import io.muster.controller.store.Tenure;
import io.muster.core.api.Layout;
import io.muster.core.api.Settings;
import io.muster.core.value.Bytes;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Two controllers' leases on a real server, on clocks that the test moves. */
class LeaseTest {
    private static final Charter CHARTER = new Charter("local", Bytes.EMPTY);

    private final AtomicLong nanos = new AtomicLong();
    private TestDatabase database;
    private String schema;
    private Postgres server;
    private Lease primary;
    private Lease standby;

    @BeforeEach
    void found() throws IOException, InterruptedException, SQLException {
        database = TestDatabase.shared();
        schema = database.newSchema();
        server = database.at(database.url(), schema);
        server.found(TestDatabase.AUTHORITY, CHARTER);
        // Its clock stands still, as that of a suspended machine does, so only the store can stop it.
        primary = TestDatabase.lease(server, Seats.FIRST, () -> 0);
        standby = TestDatabase.lease(server, "b", nanos::get);
    }

    @AfterEach
    void close() {
        primary.close();
        standby.close();
    }

    @Test
    void aStandbyTakesOverOnlyFromASilentLeaderWhichCanThenCommitNothing() throws SQLException {
        database.execute(schema, "INSERT INTO host VALUES ('b', '{}')");
        Tenure old = primary.round(true).tenure();
        try (Store store = old.openStore();
                Connection frozen = old.connect()) {
            for (int round = 0; round < 20; round++) {
                database.execute(schema, "UPDATE controller SET seen_at = seen_at + 1");
                assertThat(standbyAfter(Duration.ofSeconds(1))).isNull();
            }
            // It has stopped in the middle of a commit.
            frozen.setAutoCommit(false);
            frozen.createStatement().execute("SELECT 1 FROM lease FOR SHARE; INSERT INTO secret VALUES ('late', '')");

            assertThat(standbyAfter(Duration.ofHours(1)))
                    .as("after one long gap")
                    .isNull();
            Tenure next = null;
            for (int second = 0; second < 4; second++) {
                assertThat(next).isNull();
                next = standbyAfter(Duration.ofSeconds(1));
            }

            assertThat(next.epoch()).isGreaterThan(old.epoch());
            assertThatThrownBy(frozen::commit).isInstanceOf(SQLException.class);
            assertThat(old.holds()).as("in its own belief").isTrue();
            assertThatThrownBy(() -> store.secret("new")).hasMessageContaining("nothing was changed");
            assertThat(old.holds()).isFalse();
            assertThat(primary.round(true).tenure()).isNull();
        }
    }

    @Test
    void theLeaseGoesAtOnceToAnHeirButNeverToAHostThatWasRemoved() throws SQLException {
        database.execute(schema, "INSERT INTO host VALUES ('b', '{}')");
        Tenure first = primary.round(true).tenure();
        first.handTo("b");

        assertThat(primary.round(true).tenure()).isNull();
        first.close();
        assertThat(primary.round(true).tenure()).isNull();
        Tenure second = standby.round(true).tenure();
        assertThat(second.holds()).isTrue();

        database.execute(schema, "DELETE FROM host");
        assertThat(standby.round(true).tenure()).isNull();
        second.close();
        assertThat(standby.round(true).tenure()).isNull();
        assertThat(primary.round(true).tenure().epoch()).isGreaterThan(second.epoch());
    }

    @Test
    void aTenureThatMissedItsReportsStaysLapsedAndASecondProcessSupplantsTheFirst() {
        try (Lease lease = TestDatabase.lease(server, Seats.FIRST, nanos::get)) {
            Tenure tenure = lease.round(true).tenure();
            nanos.addAndGet(Duration.ofSeconds(4).toNanos());

            assertThat(lease.round(true).tenure()).isNull();
            assertThat(tenure.holds()).isFalse();
            tenure.close();
            assertThat(lease.round(true).tenure().holds()).isTrue();

            assertThat(primary.round(true).tenure()).isNotNull();
            assertThatThrownBy(() -> lease.round(true)).isInstanceOf(Lease.SupplantedException.class);
        }
    }

    @Test
    void aCommitWhoseAnswerIsLostMakesOneJobAndLeavesARunningOneAlone() throws IOException {
        try (var relay = new Relay(database.port());
                var cluster = new SimulatedCluster(
                        TestDatabase.stores(database.at(relay.url(), schema)), SimulatedCluster.standardLayout())) {
            String running = cluster.submit("-J running");
            Person alice = cluster.as("alice").withRequestId(7);
            relay.dropNextCommitsAnswer();

            assertThat(alice.run("sbatch -J once --wrap true").err()).contains("cannot tell whether");
            assertThat(cluster.run("sbatch --wrap true").err()).contains("lost its database, so nothing was changed");
            assertThat(cluster.show(running, "%T")).isEqualToIgnoringWhitespace("RUNNING");
            cluster.restart();

            assertThat(cluster.out("squeue -h -n once -o %i")).isEqualToIgnoringWhitespace("2");
            assertThat(alice.out("sbatch --parsable -J once --wrap true")).isEqualToIgnoringWhitespace("2");
            assertThat(cluster.launches()).hasSize(2);
        }
    }

    @Test
    void aCommitThatTheServerFailsIsInDoubtAndEndsTheTenure() throws SQLException {
        database.execute(schema, "ALTER TABLE secret ADD COLUMN same INT DEFAULT 1 UNIQUE INITIALLY DEFERRED");
        Tenure tenure = primary.round(true).tenure();
        try (Store store = tenure.openStore()) {
            var _ = store.secret("first");

            assertThatThrownBy(() -> store.secret("second")).hasMessageContaining("cannot tell whether");
            assertThat(tenure.holds()).isFalse();
        }
    }

    @Test
    void aRequestWhoseReceiptCannotBeReadIsRefusedAsAChangeIs() throws IOException {
        Store store;
        try (var relay = new Relay(database.port())) {
            store = TestDatabase.stores(database.at(relay.url(), schema)).get();
        }
        try (store) {
            assertThatThrownBy(() -> store.receipt(1)).hasMessageContaining("lost its database");
        }
    }

    @Test
    void sacctReadsTheClustersOfOneDatabaseTogether() {
        try (var north = cluster("north", TestDatabase.stores(server));
                var south = cluster("south", TestDatabase.stores(database.founded("south")))) {
            north.submit("-J here");
            south.exit(south.submit("-J there"), 3);
            south.submit("-J waiting -d singleton --hold");

            assertThat(north.out("sacct -nXP -M South,north -o cluster,jobid,jobname,state -j 1,2")
                            .lines())
                    .containsExactly("north|1|here|RUNNING", "south|1|there|FAILED", "south|2|waiting|PENDING");
            assertThat(north.out("sacct -nP -M all -o cluster,jobid,exitcode"))
                    .contains("south|1.batch|3:0", "north|1|");
            assertThat(north.out("sacct -L --json")).contains("\"south\"");
            assertThat(north.out("sacct -nXP -o cluster").lines()).containsExactly("north");
            assertThat(north.run("sacct -M east").err()).contains("No cluster 'east' known by database");
            assertThat(north.run("sacct -M south -j 1 -B").err()).contains("only by their own cluster");
        }
    }

    private static SimulatedCluster cluster(String name, Supplier<Store> stores) {
        Layout standard = SimulatedCluster.standardLayout();
        Settings settings = standard.settings().withName(name);
        return new SimulatedCluster(stores, new Layout(settings, standard.nodes(), standard.partitions()));
    }

    private Tenure standbyAfter(Duration time) {
        nanos.addAndGet(time.toNanos());
        return standby.round(true).tenure();
    }
}
