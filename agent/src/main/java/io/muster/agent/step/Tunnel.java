package io.muster.agent.step;

import io.grpc.Status;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Either end of a gRPC stream of bytes, as a blocking channel. A slow reader holds up the writer at the other end. */
abstract class Tunnel implements ByteChannel {
    static final int PIECE = 64 << 10;

    private final Queue<ByteBuffer> arrived = new ArrayDeque<>();
    private @Nullable Status end;

    abstract boolean hasRoom();

    abstract void send(byte[] message);

    abstract void askForNext();

    abstract void hangUp(Status why);

    synchronized void heard(byte[] message) {
        arrived.add(ByteBuffer.wrap(message));
        notifyAll();
    }

    synchronized void gotRoom() {
        notifyAll();
    }

    synchronized void ended(Status status) {
        if (end == null) {
            end = status;
        }
        notifyAll();
    }

    /** The first message, which is not part of the bytes. */
    synchronized byte[] greeting(Duration patience) throws IOException {
        long deadline = System.nanoTime() + patience.toNanos();
        while (arrived.isEmpty()) {
            if (end != null || System.nanoTime() - deadline > 0) {
                throw failure();
            }
            pause(Math.max(1, Duration.ofNanos(deadline - System.nanoTime()).toMillis()));
        }
        askForNext();
        return arrived.remove().array();
    }

    @Override
    public synchronized int read(ByteBuffer into) throws IOException {
        while (arrived.isEmpty()) {
            if (end != null && end.isOk()) {
                return -1;
            } else if (end != null) {
                throw failure();
            }
            pause(0);
        }
        ByteBuffer first = arrived.element();
        int size = Math.min(first.remaining(), into.remaining());
        into.put(first.slice(first.position(), size));
        if (!first.position(first.position() + size).hasRemaining()) {
            arrived.remove();
            askForNext();
        }
        return size;
    }

    @Override
    public synchronized int write(ByteBuffer from) throws IOException {
        int size = from.remaining();
        while (from.hasRemaining()) {
            if (end != null) {
                throw failure();
            } else if (hasRoom()) {
                byte[] piece = new byte[Math.min(PIECE, from.remaining())];
                from.get(piece);
                send(piece);
            } else {
                pause(0);
            }
        }
        return size;
    }

    @Override
    public synchronized boolean isOpen() {
        return end == null;
    }

    @Override
    public void close() {
        close(Status.OK);
    }

    synchronized void close(Status why) {
        if (end == null) {
            ended(why);
            hangUp(why);
        }
    }

    private IOException failure() {
        return new IOException(
                end != null && end.getCode() == Status.Code.FAILED_PRECONDITION
                        ? end.getDescription()
                        : "its node does not answer");
    }

    @SuppressWarnings("WaitNotInLoop") // Each caller has the loop.
    private void pause(long millis) throws InterruptedIOException {
        try {
            wait(millis);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }
}
