package io.muster.commands.socket;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.muster.commands.shell.InvocationBuilder;
import io.muster.commands.shell.Relay;
import io.muster.commands.shell.Terminal;
import io.muster.commands.socket.Wire.Incoming;
import io.muster.commands.socket.Wire.Order;
import io.muster.commands.socket.Wire.Outcome;
import io.muster.commands.socket.Wire.Outgoing;
import io.muster.core.api.Stay;
import io.muster.core.job.ProcessLimit;
import io.muster.core.value.Bytes;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** One stub, seen from the server. Output is held back, so that most commands cost a single write. */
final class StubTerminal implements Terminal {
    private static final int HELD_BACK = 64 << 10;
    private static final int LONGEST_PIECE = 4 << 20;
    private static final int LONGEST_LINE = 1 << 20;

    /** Room in an answer for its outcome, and for the text of an error. */
    private static final int ANSWER_OVERHEAD = 1024;

    private final SocketChannel connection;
    private final DataInputStream from;
    private final OutputStream to;
    private final Outgoing orders = new Outgoing();
    private boolean attached;
    private Stay stay = Stay.UNCOUNTED;

    StubTerminal(SocketChannel connection) {
        this.connection = connection;
        from = new DataInputStream(new BufferedInputStream(Channels.newInputStream(connection)));
        to = Channels.newOutputStream(connection);
    }

    /** Reads the request, which is all of an invocation but its caller; empty if the stub speaks another version. */
    Optional<InvocationBuilder> request() throws IOException {
        Incoming request = Incoming.read(from, Wire.LONGEST_REQUEST);
        if (request.number() != Wire.VERSION) {
            return Optional.empty();
        }
        return Optional.of(InvocationBuilder.builder()
                .name(request.bytes().utf8())
                .rawArguments(request.bytes().splitNul())
                .rawEnvironment(request.bytes())
                .folder(request.bytes().utf8())
                .umask((int) request.number() & 0b111_111_111)
                .limits(limits(request))
                .session(request.number())
                .requestId(request.number())
                .interactive(request.number() != 0)
                .resumeNote(request.bytes().utf8()));
    }

    void belongTo(Stay begun) {
        stay = begun;
    }

    void exit(int status) {
        orders.order(Order.EXIT).number(status);
        flush();
    }

    @Override
    public void out(byte[] bytes) {
        write(Order.OUT, bytes);
    }

    @Override
    public void err(byte[] bytes) {
        write(Order.ERR, bytes);
    }

    @Override
    public void flush() {
        if (!attached) {
            stay.rest();
        }
        send();
    }

    private void send() {
        try {
            if (!attached || !orders.isEmpty()) {
                orders.sendTo(to);
            }
        } catch (IOException e) {
            // The relay's listener hears of it, after what the caller said last.
            if (!attached) {
                throw new CallerGoneException(e);
            }
        }
    }

    @Override
    public Bytes readFile(String path, long offset, int limit) throws FileException {
        orders.order(Order.READ_FILE).bytes(path.getBytes(UTF_8)).number(offset).number(limit);
        return ask(limit).orThrow();
    }

    @Override
    public Bytes readInput(int limit) throws FileException {
        orders.order(Order.READ_INPUT).number(limit);
        return ask(limit).orThrow();
    }

    @Override
    public Optional<String> readLine() {
        orders.order(Order.READ_LINE).number(LONGEST_LINE);
        Answer answer = ask(LONGEST_LINE);
        return answer.outcome() == Outcome.DONE ? Optional.of(answer.bytes().utf8()) : Optional.empty();
    }

    @Override
    public void writeFile(String path, Bytes content) throws FileException {
        orders.order(Order.WRITE_FILE).bytes(path.getBytes(UTF_8)).bytes(content);
        ask(0).orThrow();
    }

    @Override
    public void resumable(String note, Duration patience) {
        orders.order(Order.RESUMABLE).bytes(note.getBytes(UTF_8)).number(patience.toMillis());
        flush();
    }

    @Override
    public Relay attach(Consumer<List<Relay.Event>> listener) {
        orders.order(Order.ATTACH);
        flush();
        try {
            var relay = new StubRelay(connection, from, orders);
            attached = true;
            relay.listen(listener);
            return relay;
        } catch (IOException e) {
            throw new CallerGoneException(e);
        }
    }

    /** Flushes before a piece and never after, so that the last one travels with a note or status that follows. */
    private void write(Order stream, byte[] bytes) {
        for (int at = 0; at < bytes.length; at += LONGEST_PIECE) {
            if (!attached && orders.size() > HELD_BACK) {
                stay.writing(this::send);
            }
            orders.order(stream).bytes(bytes, at, Math.min(LONGEST_PIECE, bytes.length - at));
        }
    }

    private Answer ask(int limit) {
        flush();
        try {
            Incoming answer = Incoming.read(from, (long) limit + ANSWER_OVERHEAD);
            return new Answer(answer.outcome(), answer.bytes());
        } catch (IOException e) {
            throw new CallerGoneException(e);
        }
    }

    private static List<ProcessLimit> limits(Incoming request) throws IOException {
        var limits = new ArrayList<ProcessLimit>();
        for (ProcessLimit.Kind kind : ProcessLimit.Kind.values()) {
            limits.add(new ProcessLimit(kind, Math.max(-1, request.number())));
        }
        return List.copyOf(limits);
    }

    /** Told apart from a command's own I/O failures, which are faults and are logged. */
    static final class CallerGoneException extends UncheckedIOException {
        CallerGoneException(IOException cause) {
            super(cause);
        }
    }

    private record Answer(Outcome outcome, Bytes bytes) {
        Bytes orThrow() throws FileException {
            if (outcome == Outcome.FAILED) {
                throw new FileException(bytes.utf8());
            }
            return bytes;
        }
    }
}
