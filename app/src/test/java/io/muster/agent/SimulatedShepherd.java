package io.muster.agent;

import static io.muster.app.faults.World.SECOND;

import io.muster.app.faults.Fault;
import io.muster.app.faults.Flaw;
import io.muster.app.faults.Witness;
import io.muster.app.faults.World;
import io.muster.core.job.Attempt;
import io.muster.core.job.Exit;
import io.muster.core.job.Job;
import io.muster.core.job.Report;
import io.muster.core.job.Usage;
import io.muster.core.value.Signal;
import io.muster.protocol.Notice;
import io.muster.protocol.Order;
import java.util.List;
import java.util.function.Consumer;

/** An attempt's folder in the spool, and the shepherd that owns it. It takes the steps of {@code shepherd.c}. */
final class SimulatedShepherd {
    private enum Stage {
        PROLOG,
        OPEN,
        SCRIPT,
        EPILOG,
        GONE
    }

    private final SimulatedHost host;
    private final World world;
    private final Order.Launch launch;
    private final Job job;
    private final Attempt attempt;
    private final Witness.Hold hold;
    private Stage stage = Stage.PROLOG;
    private Consumer<Notice> agent = _ -> {};
    private Notice latest;
    private Notice.Finished exitRecord;
    private boolean go;
    private boolean stopped;

    SimulatedShepherd(SimulatedHost host, Order.Launch launch) {
        this.host = host;
        this.launch = launch;
        world = host.world;
        job = launch.job();
        attempt = job.attempt();
        hold = host.witness.took(job, host.name);
        later(world.between(1, hasProlog() ? 5 * SECOND : 5), Stage.PROLOG, this::open);
    }

    Notice.Finished exitRecord() {
        return exitRecord;
    }

    /** A new connection is told the latest news again. */
    void listen(Consumer<Notice> connection) {
        agent = connection;
        if (latest != null) {
            agent.accept(latest);
        }
    }

    void go() {
        go = true;
        mayStart();
    }

    void stop(Signal signal) {
        if (stage.compareTo(Stage.EPILOG) >= 0) {
            return;
        }
        host.witness.stopped(attempt);
        stopped = true;
        if (signal.equals(Signal.KILL)) {
            hold.release();
        }
        long grace =
                signal.equals(Signal.KILL) ? 5 : launch.settings().killWait().toMillis();
        later(
                world.has(Flaw.FREED_TOO_SOON) ? 0 : world.between(1, grace),
                stage,
                () -> close(new Exit(0, signal.number())));
    }

    /** The job's processes go with it, and it leaves no record. */
    void die() {
        if (stage != Stage.GONE) {
            stage = Stage.GONE;
            hold.release();
            host.witness.destroyed(attempt);
            tell(new Notice.Finished(attempt, new Report.Lost("the job's shepherd died without a word")));
        }
    }

    private void open() {
        if (!stopped) {
            stage = Stage.OPEN;
            if (hasProlog()
                    || launch.awaitGo()
                    || (launch.gpuGate() != null && launch.gpuGate().announce())) {
                tell(new Notice.Prepared(attempt));
            }
            mayStart();
        }
    }

    private void mayStart() {
        if (stage == Stage.OPEN && !stopped && job.hasScriptOn(host.name) && (go || !launch.awaitGo())) {
            stage = Stage.SCRIPT;
            host.witness.started(job);
            later(world.between(1, world.oneOf(List.of(SECOND, 60 * SECOND, 300 * SECOND))), Stage.SCRIPT, () -> {
                var exit = new Exit(world.chance(0.2) ? (int) world.between(1, 9) : 0, 0);
                host.witness.exited(attempt, exit);
                close(exit);
            });
            host.mayCrash(Fault.AGENT_CRASH_AFTER_LAUNCH);
        }
    }

    private void close(Exit exit) {
        stage = Stage.EPILOG;
        world.after(stopped && world.has(Flaw.FREED_TOO_SOON) ? 30 * SECOND : 0, hold::release);
        var report = new Report.Exited(exit, Usage.NONE, stopped, false, host.clock());
        boolean epilog = launch.settings().hooks().epilog() != null;
        if (epilog) {
            tell(new Notice.Exited(attempt, report));
        }
        later(world.between(1, epilog ? 5 * SECOND : 5), Stage.EPILOG, () -> {
            stage = Stage.GONE;
            exitRecord = new Notice.Finished(attempt, report);
            tell(exitRecord);
        });
    }

    private boolean hasProlog() {
        return launch.settings().hooks().prolog() != null;
    }

    private void tell(Notice news) {
        latest = news;
        agent.accept(news);
    }

    private void later(long delay, Stage ifStill, Runnable step) {
        world.after(delay, () -> {
            if (stage == ifStill) {
                step.run();
            }
        });
    }
}
