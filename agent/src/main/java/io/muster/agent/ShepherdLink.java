package io.muster.agent;

import io.muster.core.gpu.GpuBlame;
import io.muster.core.job.Exit;
import io.muster.core.job.Report;
import io.muster.core.job.SignalTarget;
import io.muster.core.job.Usage;
import io.muster.core.job.Verdict;
import io.muster.core.job.Warning;
import io.muster.core.step.PartUsage;
import io.muster.core.value.Signal;
import io.muster.protocol.Notice;
import io.muster.protocol.Order;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The agent's end of one shepherd. Interrupting its thread lets go of the attempt and leaves it running. */
final class ShepherdLink implements Launcher.Shepherd {
    private static final Logger LOG = LoggerFactory.getLogger(ShepherdLink.class);
    private static final Duration RETRY = Duration.ofSeconds(1);
    private static final Duration LONGEST_MEASUREMENT = Duration.ofSeconds(10);
    private static final String DIED = "the job's shepherd died without a word";

    /** Cleans up after a shepherd that died, once its processes are gone. */
    interface Sweeper {
        /** Why the node should take no more jobs, if anything. */
        Optional<String> sweep() throws IOException;
    }

    private enum Phase {
        /** No shepherd exists yet, since the name service may be slow. */
        DESCRIBING,
        ABANDONED,
        HANDED_OVER
    }

    private final AttemptFolder folder;
    private final boolean announces;
    private final Executor workers;
    private final Consumer<Notice> news;
    private final Sweeper sweeper;

    /** True once steps may start, or false if the attempt is over first. */
    private final CompletableFuture<Boolean> open = new CompletableFuture<>();

    private final Queue<CompletableFuture<Optional<PartUsage>>> measurements = new ArrayDeque<>();

    private Phase phase = Phase.HANDED_OVER;
    private @Nullable SocketChannel connection;

    /** The latest word on how the attempt should be, which is repeated on every new connection. */
    private @Nullable Message wanted;

    private boolean go;
    private volatile boolean predatesSteps;

    private final List<Message> unsentSignals = new ArrayList<>();

    /** @param announces the attempt is said to be prepared even if its shepherd sees no need */
    ShepherdLink(AttemptFolder folder, boolean announces, Executor workers, Consumer<Notice> news, Sweeper sweeper) {
        this.announces = announces;
        this.folder = folder;
        this.workers = workers;
        this.news = news;
        this.sweeper = sweeper;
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
                    finish(undescribed(e));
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
        predatesSteps = folder.predatesSteps();
        workers.execute(() -> follow(DIED));
    }

    /** For an attempt that ended while no agent ran. */
    void markOver() {
        open.complete(false);
    }

    /** Waits for the prolog. */
    SocketChannel forkStep() throws IOException {
        try {
            if (open.get()) {
                return folder.connectSteps();
            }
            throw new IOException("the job has ended on " + folder.owner().node());
        } catch (InterruptedException | ExecutionException e) {
            if (e instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            throw new IOException("gave up waiting for the job's prolog", e);
        }
    }

    Optional<PartUsage> measure() {
        return measure(false);
    }

    /** The script and all steps as one task. A shepherd of an earlier build measures only the script. */
    Optional<PartUsage> measureAll() {
        return measure(true);
    }

    private Optional<PartUsage> measure(boolean withSteps) {
        var measurement = new CompletableFuture<Optional<PartUsage>>();
        synchronized (this) {
            if (connection == null) {
                return Optional.empty();
            }
            measurements.add(measurement);
            write(new Message(Message.Kind.MEASURE).flag(withSteps));
        }
        return measurement
                .completeOnTimeout(Optional.empty(), LONGEST_MEASUREMENT.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    @Override
    public synchronized void go() {
        go = true;
        write(new Message(Message.Kind.GO));
    }

    @Override
    public void steer(Order.Steer steer) {
        Verdict stop = steer.stop();
        Warning warning = steer.warning();
        String note = stop == null ? "" : StopNote.of(folder, stop, ZonedDateTime.now(ZoneId.systemDefault()));
        var message = new Message(Message.Kind.STEER).flag(steer.suspended()).text(note);
        Message warned =
                warning == null ? message.number(0).flag(false) : aim(message, warning.signal(), warning.target());
        GpuBlame blame = stop == null ? null : stop.blame();
        want(warned.flag(blame != null).number(blame == null ? 0 : blame.grace().toMillis()));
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

    /** A shepherd from before steps knows only the script and everyone, and takes signal 0 for none. */
    @SuppressWarnings("EnumOrdinal")
    private Message aim(Message message, Signal signal, SignalTarget target) {
        if (predatesSteps) {
            return message.number(target == SignalTarget.STEPS ? 0 : signal.number())
                    .flag(target == SignalTarget.ALL);
        }
        return message.number(signal.number()).number(target.ordinal());
    }

    private Notice.Finished undescribed(RuntimeException failure) {
        String cause = String.valueOf(failure.getMessage());
        return switch (failure) {
            case LaunchDescriber.UnknownUserException _ ->
                new Notice.Finished(folder.attempt(), new Report.NotStarted(cause, Instant.now()));
            case CancellationException _ -> new Notice.Finished(folder.attempt(), new Report.Lost(cause));
            case GpuFiles.MissingException _ -> new Notice.Finished(folder.attempt(), new Report.Lost(cause), cause);
            default -> {
                LOG.error("Cannot describe a launch", failure);
                yield new Notice.Finished(
                        folder.attempt(), new Report.Lost("the node could not prepare the job: " + cause));
            }
        };
    }

    private void finish(Notice.Finished last) {
        open.complete(false);
        news.accept(last);
    }

    /** Ends an attempt that has no shepherd yet, as the signal would have. */
    private void abandon(Signal signal) {
        if (leaveDescribing(Phase.ABANDONED)) {
            var report = new Report.Exited(new Exit(0, signal.number()), Usage.NONE, true, false, Instant.now());
            workers.execute(() -> finish(new Notice.Finished(folder.attempt(), report)));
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
        Optional<Notice.Finished> report = Optional.empty();
        try (SocketChannel channel = forker.fork()) {
            launch.writeTo(channel);
            report = listen(channel);
        } catch (IOException e) {
            failure = "the node could not start a shepherd: " + e.getMessage();
        }
        if (report.isPresent()) {
            finish(report.get());
        } else {
            // A shepherd also hangs up when it finds that another one has the attempt.
            follow(failure);
        }
    }

    private void follow(String causeIfLost) {
        try {
            while (!Thread.currentThread().isInterrupted()) {
                try {
                    finish(await(causeIfLost));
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

    private Notice.Finished await(String causeIfLost) throws IOException, InterruptedException {
        for (Optional<SocketChannel> live = folder.connect(); live.isPresent(); live = folder.connect()) {
            try (SocketChannel channel = live.get()) {
                Optional<Notice.Finished> heard = listen(channel);
                if (heard.isPresent()) {
                    return heard.get();
                }
            }
        }
        Optional<Notice.Finished> written = folder.report();
        if (written.isPresent()) {
            return written.get();
        }
        Strays.kill(folder);
        return new Notice.Finished(
                folder.attempt(), new Report.Lost(causeIfLost), sweeper.sweep().orElse(null));
    }

    /** Waits for the shepherd's report; empty if it hangs up without one. */
    private Optional<Notice.Finished> listen(SocketChannel channel) throws ClosedByInterruptException {
        connected(channel);
        try {
            while (true) {
                switch (ShepherdNews.read(channel, folder)) {
                    case ShepherdNews.Finished(var last) -> {
                        return Optional.of(last);
                    }
                    case ShepherdNews.Open(boolean awaited) -> opened(awaited);
                    case ShepherdNews.Exited(var report) -> {
                        open.complete(false);
                        news.accept(new Notice.Exited(folder.attempt(), report));
                    }
                    case ShepherdNews.Measured(var usage) -> measured(usage);
                }
            }
        } catch (ClosedByInterruptException e) {
            throw e;
        } catch (IOException e) {
            LOG.debug("The shepherd in {} hung up without its last word", folder.path(), e);
        } finally {
            disconnected();
        }
        return Optional.empty();
    }

    private void opened(boolean awaited) {
        open.complete(true);
        if (awaited || announces) {
            news.accept(new Notice.Prepared(folder.attempt()));
        }
    }

    private synchronized void measured(Optional<PartUsage> usage) {
        if (!measurements.isEmpty()) {
            measurements.remove().complete(usage);
        }
    }

    private synchronized void connected(SocketChannel channel) {
        connection = channel;
        unsentSignals.forEach(this::write);
        unsentSignals.clear();
        if (wanted != null) {
            write(wanted);
        }
        if (go) {
            write(new Message(Message.Kind.GO));
        }
    }

    private synchronized void disconnected() {
        connection = null;
        measurements.forEach(measurement -> measurement.complete(Optional.empty()));
        measurements.clear();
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
