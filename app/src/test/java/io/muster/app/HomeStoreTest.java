package io.muster.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.app.sim.InMemory;
import io.muster.config.ClusterFile;
import io.muster.controller.store.Charter;
import io.muster.controller.store.Store;
import io.muster.core.api.StoreAddress;
import io.muster.core.value.Bytes;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A home's store is never made afresh, nor mistaken for another. */
class HomeStoreTest {
    private static final Charter CHARTER = new Charter("own", Bytes.EMPTY);

    @InMemory
    Path folder;

    private Home home;
    private HomeStore store;

    @BeforeEach
    void create() throws IOException {
        home = new Home(folder);
        home.create();
        Files.createDirectory(home.keys());
        store = new HomeStore(home);
    }

    @ParameterizedTest
    @CsvSource({"-1, is missing", "0, is empty", "50, damaged", "8192, damaged"})
    void aStoreThatIsGoneOrCutShortIsReportedAndLeftAlone(int length, String report) throws IOException {
        store.openSqlite().close();
        try (var file = FileChannel.open(home.store(), StandardOpenOption.WRITE)) {
            file.truncate(Math.max(0, length));
        }
        if (length < 0) {
            Files.delete(home.store());
        }

        store.prepare(Optional.empty(), CHARTER, false, "pin");

        assertThatThrownBy(store::openSqlite).hasMessageContaining(report);
        assertThat(Files.exists(home.store()) ? Files.size(home.store()) : -1).isEqualTo(length);
    }

    @Test
    void aStoreThatIsRemovedWhileOpenTakesNoMoreCommits() throws IOException {
        try (Store open = store.openSqlite()) {
            Files.delete(home.store());

            assertThatThrownBy(() -> open.secret("new")).hasMessageContaining("has been removed");
            assertThat(home.store()).doesNotExist();
        }
    }

    @Test
    void aConfigurationCannotLeadAClusterAwayFromItsJobs() throws IOException, InterruptedException {
        TestDatabase database = TestDatabase.shared();
        String password = database.passwordFile().toString();
        var address = Optional.of(new StoreAddress(database.url(), database.newSchema(), password));
        var elsewhere = Optional.of(new StoreAddress(database.url(), database.newSchema(), password));
        store.prepare(address, CHARTER, true, "pin");
        var other = new Home(folder.resolve("other"));
        other.create();

        assertThatThrownBy(() -> store.prepare(Optional.empty(), CHARTER, true, "pin"))
                .hasMessageContaining("Put 'store' back");
        assertThatThrownBy(() -> store.prepare(elsewhere, CHARTER, true, "pin"))
                .hasMessageContaining("does not hold this cluster");
        assertThatThrownBy(() -> store.checkUnmoved(elsewhere)).hasMessageContaining("cannot change");
        assertThatThrownBy(() -> new HomeStore(other).prepare(address, CHARTER, true, "another pin"))
                .hasMessageContaining("holds another cluster, own");
        new HomeStore(other).openSqlite().close();
        assertThatThrownBy(() -> new HomeStore(other).prepare(elsewhere, CHARTER, true, "another pin"))
                .hasMessageContaining("muster store move");
    }

    @Test
    void aPasswordIsTakenOnlyFromAPrivateFileAndNeverRepeated() throws IOException {
        Path file = folder.resolve("password");
        var address = new StoreAddress("postgresql://a@b/c", null, file.toString());
        Home.write(file, "\uFEFFs3cret \r\n", Home.SECRET);
        assertThat(HomeStore.passwordOf(address)).isEqualTo("s3cret ");

        Home.write(file, "s3cret", Home.READABLE);
        assertThatThrownBy(() -> HomeStore.passwordOf(address)).hasMessageContaining("chmod 600");
        for (String url : List.of("postgresql://a:s3cret@b/c", "postgresql://a@b/c?password=s3cret")) {
            assertThatThrownBy(() -> Home.layoutOf("f", ("store: " + url).getBytes(UTF_8)))
                    .hasMessageContaining("passwordFile")
                    .hasMessageNotContaining("s3cret");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "name: a", "{name: a}", "\uFEFFname: a\r\n", "  name: a\n...\n", "store: sqlite\n"})
    void theStoreIsWrittenIntoAnyConfiguration(String text) throws IOException {
        var address = new StoreAddress("postgresql://a@[::1]:5,b/c?sslmode=require", "s", "/etc/a b: c");

        byte[] moved = ClusterFile.withStore(text.getBytes(UTF_8), address);

        assertThat(ClusterFile.store(moved)).contains(address);
        assertThat(Home.layoutOf("f", moved)).isEqualTo(Home.layoutOf("f", text.getBytes(UTF_8)));
    }
}
