package io.muster.app.portal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.muster.app.RealCluster;
import io.muster.app.sim.PretendUsers;
import io.muster.portal.access.FileAccess;
import io.muster.portal.access.FileEntry;
import io.muster.portal.access.FileRefusal;
import io.muster.portal.access.FileRefusal.Kind;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileAccessTest {
    @TempDir
    Path folder;

    private FileAccess alice;
    private FileAccess bob;

    @BeforeEach
    void shareAFolder() throws IOException {
        RealCluster.requireRoot();
        Files.setAttribute(folder, "unix:mode", 01777);
        alice = new FileAccess(
                SimulatedPortal.shepherd(), new PretendUsers().user("alice").orElseThrow());
        bob = new FileAccess(
                SimulatedPortal.shepherd(), new PretendUsers().user("bob").orElseThrow());
    }

    @Test
    void aFileIsWrittenListedReadRenamedAndDeletedAsItsUser() throws IOException {
        String name = "a b|c\né<i>";
        byte[] content = new byte[700_000];
        new Random(1).nextBytes(content);
        alice.makeFolder(at("d"));
        alice.write(at("d/" + name), new ByteArrayInputStream(content), false);

        assertThat(alice.list(at("d"), 10))
                .extracting(FileEntry::name, FileEntry::owner, FileEntry::size)
                .containsExactly(tuple(name, 1001L, 700_000L));
        alice.rename(at("d/" + name), at("d/b"));
        assertThat(read(alice, "d/b", 0, Long.MAX_VALUE)).isEqualTo(content);
        assertThat(read(alice, "d/b", 5, 10)).isEqualTo(Arrays.copyOfRange(content, 5, 15));
        assertThat(read(alice, "d/b", -3, 10)).isEqualTo(Arrays.copyOfRange(content, 699_997, 700_000));
        assertThat(read(alice, "d/b", 800_000, 10)).isEmpty();
        assertThat(alice.room(at("d"))).isPositive();
        alice.delete(at("d"));
        assertRefused(Kind.MISSING, () -> alice.stat(at("d")));
    }

    @Test
    void theKernelJudgesByTheUsersOwnRightsAndGroups() throws IOException {
        Path shared = Files.writeString(folder.resolve("physics"), "x");
        Files.setAttribute(shared, "unix:gid", 2000);
        Files.setAttribute(shared, "unix:mode", 0640);
        Files.createSymbolicLink(folder.resolve("link"), shared);

        assertThat(read(alice, "link", 0, 9)).asString().isEqualTo("x");
        assertRefused(Kind.DENIED, () -> read(bob, "link", 0, 9));
        assertRefused(Kind.DENIED, () -> alice.write(at("link"), text("y"), true));
        assertRefused(Kind.DENIED, () -> bob.delete(at("physics")));
        assertRefused(Kind.OTHER, () -> bob.read("/dev/zero", 0, 9));
    }

    @Test
    void nothingIsReplacedUnaskedAndAReplacedFileKeepsItsMode() throws IOException {
        alice.write(at("a"), text("1"), false);
        alice.write(at("b"), text(""), false);
        Files.setAttribute(folder.resolve("a"), "unix:mode", 0700);

        assertRefused(Kind.EXISTS, () -> alice.write(at("a"), text("2"), false));
        assertRefused(Kind.EXISTS, () -> alice.rename(at("b"), at("a")));
        alice.write(at("a"), text("3"), true);
        assertThat(folder.resolve("a")).hasContent("3");
        assertThat(alice.stat(at("a")).mode()).isEqualTo(0700);
    }

    @Test
    void anInterruptedWriteLeavesTheOldFile() throws IOException {
        alice.write(at("a"), text("old"), false);
        InputStream broken = InputStream.nullInputStream();
        broken.close();

        assertThatThrownBy(() -> alice.write(at("a"), new SequenceInputStream(text("x".repeat(600_000)), broken), true))
                .isInstanceOf(IOException.class);

        ProcessHandle.current()
                .children()
                .filter(child -> child.info().commandLine().orElse("").endsWith("--files"))
                .forEach(child -> child.onExit().join());
        assertThat(alice.list(folder.toString(), 9)).extracting(FileEntry::name).containsExactly("a");
        assertThat(folder.resolve("a")).hasContent("old");
    }

    private byte[] read(FileAccess user, String name, long offset, long most) throws IOException {
        try (FileAccess.Reading reading = user.read(at(name), offset, most)) {
            return reading.bytes();
        }
    }

    private String at(String name) {
        return folder + "/" + name;
    }

    private static InputStream text(String text) {
        return new ByteArrayInputStream(text.getBytes(UTF_8));
    }

    private static void assertRefused(Kind kind, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        FileRefusal.class, refusal -> assertThat(refusal.kind()).isEqualTo(kind));
    }
}
