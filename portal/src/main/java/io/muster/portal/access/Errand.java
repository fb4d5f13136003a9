package io.muster.portal.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.muster.core.api.UnavailableException;
import io.muster.core.user.UserDirectory.Login;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;

/** One process that acts as a user, and the conversation with it, which {@code native/shepherd/proxy.h} describes. */
final class Errand implements AutoCloseable {
    /** So that a hung file system gathers only so many processes for each user. */
    private static final int MOST_PER_USER = 32;

    private static final Map<Long, Semaphore> TURNS = new ConcurrentHashMap<>();

    private final String path;
    private final Process process;

    Errand(Path shepherd, Login user, String path) throws IOException {
        this.path = path;
        Semaphore turns = TURNS.computeIfAbsent(user.user().id(), _ -> new Semaphore(MOST_PER_USER));
        if (!turns.tryAcquire()) {
            throw new UnavailableException(
                    "You have %d operations on files under way. Wait for some to end; a file system may be slow."
                            .formatted(MOST_PER_USER));
        }
        var command = new ProcessBuilder(shepherd.toString(), "--files").redirectError(ProcessBuilder.Redirect.DISCARD);
        command.environment().clear();
        try {
            process = command.start();
        } catch (IOException e) {
            turns.release();
            throw e;
        }
        var _ = process.onExit().thenRun(turns::release);
    }

    void send(String... fields) throws IOException {
        byte[] bytes = (String.join("\0", fields) + "\0").getBytes(UTF_8);
        send(bytes, bytes.length);
    }

    /** If it has stopped listening, it has said why. */
    void send(byte[] bytes, int length) throws IOException {
        try {
            process.getOutputStream().write(bytes, 0, length);
            process.getOutputStream().flush();
        } catch (IOException e) {
            expectSuccess();
            throw e;
        }
    }

    void expectSuccess() throws IOException {
        int errno = Integer.parseInt(field());
        String words = field();
        if (errno != 0) {
            throw new FileRefusal(path, errno, words);
        }
    }

    FileEntry entry() throws IOException {
        return FileEntry.parse(field(), field());
    }

    /** Those that are left. */
    List<FileEntry> entries() throws IOException {
        var entries = new ArrayList<FileEntry>();
        for (Optional<String> facts = nextField(); facts.isPresent(); facts = nextField()) {
            entries.add(FileEntry.parse(facts.get(), field()));
        }
        expectCleanEnd();
        return entries;
    }

    String field() throws IOException {
        return nextField().orElseThrow(this::silent);
    }

    InputStream rest() {
        return process.getInputStream();
    }

    /** Tells the end of an answer from one that broke off. */
    void expectCleanEnd() {
        if (process.onExit().join().exitValue() != 0) {
            throw silent();
        }
    }

    /** A file that was being written is removed. */
    @Override
    public void close() {
        process.destroy();
    }

    private Optional<String> nextField() throws IOException {
        var field = new ByteArrayOutputStream();
        InputStream answer = rest();
        for (int next = answer.read(); next != 0; next = answer.read()) {
            if (next < 0) {
                return Optional.empty();
            }
            field.write(next);
        }
        return Optional.of(field.toString(UTF_8));
    }

    private UnavailableException silent() {
        return new UnavailableException("The file system that holds %s did not answer.".formatted(path));
    }
}
