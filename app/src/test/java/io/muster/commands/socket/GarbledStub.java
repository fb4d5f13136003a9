package io.muster.commands.socket;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.commands.shell.Relay;
import io.muster.commands.shell.Terminal;
import io.muster.core.job.ProcessLimit;
import io.muster.core.user.Caller;
import io.muster.core.value.Bytes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Gives the server's end of the command socket any bytes as a stub's side of a conversation. */
public final class GarbledStub {
    /** It must fit the socket's buffer. */
    private static final int LONGEST = 32 << 10;

    private static final ServerSocketChannel LISTENER = listen();

    private GarbledStub() {}

    /** The server reads a request, asks for a line and for input, attaches the stub, and must notice that it has gone. */
    public static void says(byte[] input) {
        try (SocketChannel stub = SocketChannel.open(LISTENER.getLocalAddress());
                SocketChannel server = LISTENER.accept()) {
            stub.write(ByteBuffer.wrap(input, 0, Math.min(input.length, LONGEST)));
            stub.shutdownOutput();
            var terminal = new StubTerminal(server);
            terminal.request().ifPresent(request -> request.caller(Caller.ROOT).build());
            terminal.readLine();
            terminal.readInput(100);
            var gone = new CompletableFuture<Boolean>();
            terminal.attach(events -> {
                if (events.stream().anyMatch(Relay.Gone.class::isInstance)) {
                    gone.complete(true);
                }
            });
            assertThat(gone).succeedsWithin(Duration.ofSeconds(10));
        } catch (IOException | StubTerminal.CallerGoneException | Terminal.FileException _) {
            // That is how the server refuses.
        }
    }

    public static List<byte[]> samples() throws IOException {
        return List.of(conversation(15), conversation(9999));
    }

    private static byte[] conversation(int signal) throws IOException {
        var said = new ByteArrayOutputStream();
        var message = new Wire.Outgoing().number(Wire.VERSION);
        List.of("srun", "-n\0002\0true\0", "TZ=UTC\0", "/work").forEach(text -> message.bytes(Bytes.ofUtf8(text)));
        message.number(18);
        List.of(ProcessLimit.Kind.values()).forEach(_ -> message.number(-1));
        message.number(1).number(2).flag(true).bytes(Bytes.EMPTY).sendTo(said);
        message.number(0).bytes(Bytes.ofUtf8("a line")).sendTo(said);
        message.number(0).bytes(Bytes.ofUtf8("input")).sendTo(said);
        message.number(0)
                .number(40)
                .number(24)
                .number(80)
                .flag(true)
                .number(1)
                .number(7)
                .sendTo(said);
        message.number(0).number(0).flag(false).bytes(Bytes.ofUtf8("typed"));
        message.number(1).number(0).number(5);
        message.number(2).number(signal);
        message.number(3).number(50).number(132);
        message.number(4).number(1).number(1).bytes(Bytes.ofUtf8("Broken pipe"));
        message.number(5).number(1).number(0).number(9).bytes(Bytes.EMPTY).sendTo(said);
        return said.toByteArray();
    }

    private static ServerSocketChannel listen() {
        try {
            Path folder = Files.createTempDirectory("muster-fuzz");
            folder.toFile().deleteOnExit();
            folder.resolve("socket").toFile().deleteOnExit();
            return ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                    .bind(UnixDomainSocketAddress.of(folder.resolve("socket")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
