package io.muster.app;

import io.muster.controller.store.Lease;
import io.muster.controller.store.Lease.Standing;
import io.muster.controller.store.Seats;
import io.muster.controller.store.Tenure;
import io.muster.protocol.CertificateAuthority;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A controller with a shared store: it stands by, and opens a whole controller for each tenure that it is given. One
 * thread keeps the lease and another does the rest, so that loading a long queue does not lose it.
 *
 * <p>While the database is away nothing is closed. So a leader goes on answering queries, and says why it takes no work.
 */
final class Candidacy implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Candidacy.class);

    /** After a term that would not open, the others get their turn. */
    private static final Duration REST = Duration.ofSeconds(10);

    private final ScheduledExecutorService rounds = thread("lease");
    private final ScheduledExecutorService terms = thread("terms");
    private final Home home;
    private final Ports ports;
    private final Opener opener;
    private final Lease lease;
    private final Seats.Seat seat;
    private final AtomicBoolean queued = new AtomicBoolean();
    private volatile @Nullable Standing standing;
    private volatile long restUntil = System.nanoTime();
    private volatile @Nullable String unreachable;
    private volatile @Nullable String unopened;
    private @Nullable String reported = "";
    private boolean warm;
    private @Nullable Tenure served;
    private @Nullable AutoCloseable open;

    interface Opener {
        /** Leaves nothing open if it fails. */
        AutoCloseable open(Term term) throws IOException;
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    Candidacy(Home home, Ports ports, Opener opener) throws IOException {
        this.home = home;
        this.ports = ports;
        this.opener = opener;
        seat = new Standby(home).seat(ports);
        lease = new Lease(
                new HomeStore(home).server(),
                CertificateAuthority.open(home.keys()).pin(),
                seat,
                System::nanoTime,
                Lease.CHANGE);
        rounds.scheduleWithFixedDelay(this::round, 0, Lease.ROUND.toMillis(), TimeUnit.MILLISECONDS);
    }

    @Override
    public void close() {
        rounds.close();
        terms.close();
        shut();
        lease.close();
    }

    private void round() {
        try {
            standing = lease.round(System.nanoTime() - restUntil >= 0);
            unreachable = null;
        } catch (Lease.SupplantedException e) {
            LOG.error("{}", e.getMessage());
            Runtime.getRuntime().halt(1);
        } catch (RuntimeException e) {
            unreachable = String.valueOf(e.getMessage());
        }
        if (queued.compareAndSet(false, true)) {
            terms.execute(this::follow);
        }
    }

    private void follow() {
        queued.set(false);
        Standing now = standing;
        if (now != null && unreachable == null) {
            Tenure tenure = now.tenure();
            if (!Objects.equals(tenure, served)) {
                if (served != null) {
                    LOG.warn("Epoch {} is over, and this controller no longer leads", served.epoch());
                }
                shut();
            }
            if (served == null) {
                mirror(now.charter().configuration().toArray());
                if (tenure != null) {
                    lead(tenure, now);
                } else if (open == null) {
                    standBy();
                }
            }
        }
        if (System.nanoTime() - restUntil >= 0
                && served == null
                && seats().stream().anyMatch(Seats.Seen::leading)) {
            unopened = null;
        }
        report(unreachable != null ? unreachable : unopened);
    }

    private void lead(Tenure tenure, Standing now) {
        served = tenure;
        warm = true;
        try {
            open = opener.open(new Term(home, tenure, now.charter(), this::seats));
            unopened = null;
            LOG.info("This controller leads, in epoch {}", tenure.epoch());
        } catch (IOException | RuntimeException e) {
            unopened = "This controller cannot lead: " + e.getMessage();
            LOG.debug("The term did not open", e);
            // A database that went away meanwhile is no fault of this controller's.
            restUntil = System.nanoTime() + (tenure.holds() ? REST.toNanos() : 0);
            tenure.close();
        }
    }

    private void standBy() {
        LOG.info("This controller stands by");
        if (!warm) {
            warm = true;
            Thread.ofPlatform().name("rehearsal").daemon().start(() -> Rehearsal.run(home, ports));
        }
        try {
            open = Signpost.open(home, ports, seat, this::seats);
        } catch (IOException | RuntimeException e) {
            LOG.warn("Visitors to this host's portal cannot be sent to the leader: {}", e.getMessage());
            open = () -> {};
        }
    }

    private List<Seats.Seen> seats() {
        Standing now = standing;
        return now == null ? List.of() : now.seats();
    }

    /** A leader keeps its own files. */
    private void mirror(byte[] configuration) {
        try {
            if (!Arrays.equals(configuration, Home.contentOf(home.runningConfig()))) {
                Home.writeDurably(home.config(), configuration);
                home.keepRunningConfig(configuration);
            }
        } catch (IOException e) {
            LOG.debug("The home cannot follow the configuration yet", e);
        }
    }

    private void report(@Nullable String trouble) {
        if (Objects.equals(trouble, reported)) {
            return;
        }
        reported = trouble;
        Path file = new HomeStore(home).troubleFile();
        try {
            if (trouble == null) {
                Files.deleteIfExists(file);
            } else {
                LOG.error("{}", trouble);
                Home.write(file, trouble, Home.READABLE);
            }
        } catch (IOException e) {
            LOG.warn("Cannot write {}: {}", file, e.toString());
        }
    }

    private void shut() {
        try {
            if (open != null) {
                open.close();
            }
        } catch (Exception e) {
            LOG.warn("The term did not close cleanly", e);
        }
        open = null;
        served = null;
    }

    private static ScheduledExecutorService thread(String name) {
        return Executors.newSingleThreadScheduledExecutor(
                Thread.ofPlatform().name(name).daemon().factory());
    }
}
