package io.muster.agent;

import io.muster.core.job.Attempt;
import io.muster.core.job.Report;
import io.muster.protocol.Order;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs attempts as real processes. Each has a thread of the pool to itself, which does all that may block. */
final class ShepherdLauncher implements Launcher {
    private static final Logger LOG = LoggerFactory.getLogger(ShepherdLauncher.class);

    private final NodeSpool spool;
    private final Forker forker;
    private final LaunchDescriber describer;
    private final Executor workers;

    ShepherdLauncher(NodeSpool spool, Forker forker, LaunchDescriber describer, Executor workers) {
        this.spool = spool;
        this.forker = forker;
        this.describer = describer;
        this.workers = workers;
    }

    @Override
    public Shepherd start(Order.Launch launch, Consumer<Report> ended) {
        AttemptFolder folder = spool.of(launch.job().attempt());
        var link = new ShepherdLink(folder, workers, ended);
        link.launch(() -> describer.describe(launch, folder), forker);
        return link;
    }

    @Override
    public Found find(Attempt attempt, Consumer<Report> ended) {
        AttemptFolder folder = spool.of(attempt);
        try {
            Optional<Report> report = folder.report();
            if (report.isPresent()) {
                return new Found.Over(report.get());
            }
        } catch (IOException e) {
            LOG.warn("Cannot read the exit record in {}: {}", folder.path(), e.toString());
        }
        var link = new ShepherdLink(folder, workers, ended);
        link.adopt();
        return new Found.Running(link);
    }

    @Override
    public void forget(Attempt attempt) {
        workers.execute(() -> {
            AttemptFolder folder = spool.of(attempt);
            try {
                folder.remove();
            } catch (IOException e) {
                LOG.warn("Cannot remove {}: {}", folder.path(), e.toString());
            }
        });
    }
}
