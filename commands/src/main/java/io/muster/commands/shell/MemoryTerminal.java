package io.muster.commands.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.muster.core.value.Bytes;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** For a command that the server runs for someone who has no process, such as a caller over HTTP. No path is opened. */
public final class MemoryTerminal implements Terminal {
    private static final String NO_FILES = "A request over HTTP cannot use files";

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final Bytes input;
    private final String inputName;

    /** The input can also be read as the file {@code inputName}, unless that is empty. */
    public MemoryTerminal(Bytes input, String inputName) {
        this.input = input;
        this.inputName = inputName;
    }

    public String output() {
        return out.toString(UTF_8);
    }

    public String errors() {
        return err.toString(UTF_8);
    }

    @Override
    public void out(byte[] bytes) {
        out.writeBytes(bytes);
    }

    @Override
    public void err(byte[] bytes) {
        err.writeBytes(bytes);
    }

    @Override
    public void flush() {}

    @Override
    public Bytes readFile(String path, long offset, int limit) throws FileException {
        if (path.isEmpty() || !path.equals(inputName) || offset > 0) {
            throw new FileException(NO_FILES);
        }
        return readInput(limit);
    }

    @Override
    public Bytes readInput(int limit) {
        return Bytes.take(input.asBuffer(), Math.min(limit, input.size()));
    }

    @Override
    public Optional<String> readLine() {
        return Optional.empty();
    }

    @Override
    public void writeFile(String path, Bytes content) throws FileException {
        throw new FileException(NO_FILES);
    }

    @Override
    public void resumable(String note, Duration patience) {}

    @Override
    public Relay attach(Consumer<List<Relay.Event>> listener) {
        throw new UnsupportedOperationException("there is no process to attach to");
    }
}
