package io.muster.agent;

import static java.util.Objects.requireNonNull;

import io.muster.core.job.Exit;
import io.muster.core.job.Report;
import io.muster.core.job.SignalTarget;
import io.muster.core.job.Usage;
import io.muster.core.job.Verdict;
import io.muster.core.job.Warning;
import io.muster.core.value.Signal;
import io.muster.protocol.Order;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The agent's end of one shepherd. Interrupting its thread lets go of the attempt and leaves it running. */
final class ShepherdLink implements Launcher.Shepherd {
    private static final Logger LOG = LoggerFactory.getLogger(ShepherdLink.class);
    private static final Duration RETRY = Duration.ofSeconds(1);
    private static final String DIED = "the job's shepherd died without a word";

    private enum Phase {
        /** No shepherd exists yet, since the name service may be slow. */
        DESCRIBING,
        ABANDONED,
        HANDED_OVER
    }

    private final AttemptFolder folder;
    private final Executor workers;
    private final Consumer<Report> ended;

    private Phase phase = Phase.HANDED_OVER;
    private @Nullable SocketChannel connection;

    /** The latest word on how the attempt should be, which is repeated on every new connection. */
    private @Nullable Message wanted;

    private final List<Message> unsentSignals = new ArrayList<>();

    ShepherdLink(AttemptFolder folder, Executor workers, Consumer<Report> ended) {
        this.folder = folder;
        this.workers = workers;
        this.ended = ended;
    }

    /** Starts the attempt under a new shepherd. */
    synchronized void launch(Supplier<Message> description, Forker forker) {
        phase = Phase.DESCRIBING;
        workers.execute(() -> {
            Message launch;
            try {
                launch = description.get();
            } catch (RuntimeException e) {
                if (leaveDescribing(Phase.ABANDONED)) {
                    ended.accept(undescribed(e));
                }
                return;
            }
            if (leaveDescribing(Phase.HANDED_OVER)) {
                handOver(launch, forker);
            }
        });
    }

    /** Follows an attempt that already has a shepherd, or had one. */
    void adopt() {
        workers.execute(() -> follow(DIED));
    }

    @Override
    public void steer(Order.Steer steer) {
        Verdict stop = steer.stop();
        Warning warning = steer.warning();
        String note = stop == null ? "" : StopNote.of(folder, stop, ZonedDateTime.now(ZoneId.systemDefault()));
        var message = new Message(Message.Kind.STEER).flag(steer.suspended()).text(note);
        want(warning == null ? message.number(0).flag(false) : aim(message, warning.signal(), warning.target()));
        if (stop != null) {
            abandon(Signal.TERM);
        }
    }

    @Override
    public synchronized void send(Signal signal, SignalTarget target) {
        Message message = aim(new Message(Message.Kind.SIGNAL), signal, target);
        if (connection == null) {
            unsentSignals.add(message);
        } else {
            write(message);
        }
    }

    @Override
    public void kill() {
        want(new Message(Message.Kind.KILL));
        abandon(Signal.KILL);
    }

    /** The shepherd runs no steps, so a signal for steps is sent as signal 0, which reaches nothing. */
    private static Message aim(Message message, Signal signal, SignalTarget target) {
        return message.number(target == SignalTarget.STEPS ? 0 : signal.number())
                .flag(target == SignalTarget.ALL);
    }

    private static Report undescribed(RuntimeException failure) {
        if (failure instanceof LaunchDescriber.UnknownUserException unknown) {
            return new Report.NotStarted(requireNonNull(unknown.getMessage()), Instant.now());
        }
        LOG.error("Cannot describe a launch", failure);
        return new Report.Lost("the node could not prepare the job: " + failure.getMessage());
    }

    /** Ends an attempt that has no shepherd yet, as the signal would have. */
    private void abandon(Signal signal) {
        if (leaveDescribing(Phase.ABANDONED)) {
            var report = new Report.Exited(new Exit(0, signal.number()), Usage.NONE, true, false, Instant.now());
            workers.execute(() -> ended.accept(report));
        }
    }

    private synchronized boolean leaveDescribing(Phase next) {
        boolean describing = phase == Phase.DESCRIBING;
        if (describing) {
            phase = next;
        }
        return describing;
    }

    private void handOver(Message launch, Forker forker) {
        String failure = DIED;
        Optional<Report> report = Optional.empty();
        try (SocketChannel channel = forker.fork()) {
            launch.writeTo(channel);
            report = listen(channel);
        } catch (IOException e) {
            failure = "the node could not start a shepherd: " + e.getMessage();
        }
        if (report.isPresent()) {
            ended.accept(report.get());
        } else {
            // A shepherd also hangs up when it finds that another one has the attempt.
            follow(failure);
        }
    }

    private void follow(String causeIfLost) {
        try {
            while (!Thread.currentThread().isInterrupted()) {
                try {
                    ended.accept(await(causeIfLost));
                    return;
                } catch (ClosedByInterruptException _) {
                    return;
                } catch (IOException e) {
                    LOG.warn("Cannot follow the attempt in {}, and will try again: {}", folder.path(), e.toString());
                    Thread.sleep(RETRY);
                }
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private Report await(String causeIfLost) throws IOException, InterruptedException {
        for (Optional<SocketChannel> live = folder.connect(); live.isPresent(); live = folder.connect()) {
            try (SocketChannel channel = live.get()) {
                Optional<Report> heard = listen(channel);
                if (heard.isPresent()) {
                    return heard.get();
                }
            }
        }
        Optional<Report> written = folder.report();
        if (written.isPresent()) {
            return written.get();
        }
        Strays.kill(folder);
        return new Report.Lost(causeIfLost);
    }

    /** Waits for the shepherd's report; empty if it hangs up without one. */
    private Optional<Report> listen(SocketChannel channel) throws ClosedByInterruptException {
        ByteBuffer record = ByteBuffer.allocate(ExitRecord.LARGEST);
        Optional<Report> report = Optional.empty();
        connected(channel);
        try {
            while (report.isEmpty() && channel.read(record) > 0) {
                report = ExitRecord.decode(record.slice(0, record.position()));
            }
        } catch (ClosedByInterruptException e) {
            throw e;
        } catch (IOException e) {
            LOG.debug("The shepherd in {} hung up on unread messages", folder.path(), e);
        } finally {
            disconnected();
        }
        return report;
    }

    private synchronized void connected(SocketChannel channel) {
        connection = channel;
        unsentSignals.forEach(this::write);
        unsentSignals.clear();
        if (wanted != null) {
            write(wanted);
        }
    }

    private synchronized void disconnected() {
        connection = null;
    }

    private synchronized void want(Message message) {
        wanted = message;
        write(message);
    }

    private void write(Message message) {
        try {
            if (connection != null) {
                message.writeTo(connection);
            }
        } catch (IOException e) {
            LOG.debug("The shepherd in {} has hung up, which its listener will see", folder.path(), e);
        }
    }
}
