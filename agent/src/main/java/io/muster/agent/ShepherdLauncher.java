package io.muster.agent;

import io.muster.agent.gpu.GpuLease;
import io.muster.agent.gpu.NodeGpus;
import io.muster.core.catalog.UseReading;
import io.muster.core.job.Attempt;
import io.muster.core.job.SignalTarget;
import io.muster.core.node.NodeSpec;
import io.muster.core.resource.Resources;
import io.muster.core.value.IndexSet;
import io.muster.core.value.Signal;
import io.muster.protocol.Notice;
import io.muster.protocol.Order;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs attempts as real processes. Each has a thread of the pool to itself, which does all that may block. */
final class ShepherdLauncher implements Launcher {
    private static final Logger LOG = LoggerFactory.getLogger(ShepherdLauncher.class);

    /** What the nodes of one machine have in common. */
    record Shared(Confinement confinement, CpuPool cpus, Forker forker, LaunchDescriber describer, Executor workers) {}

    private final NodeSpool spool;
    private final Shared shared;
    private final NodeGpus gpus;
    private final UseSampler sampler;
    private volatile NodeSpec node;

    ShepherdLauncher(NodeSpec node, NodeSpool spool, Shared shared, NodeGpus gpus) {
        this.gpus = gpus;
        sampler = new UseSampler(gpus::useNow);
        this.node = node;
        this.spool = spool;
        this.shared = shared;
    }

    /** May block. */
    List<UseReading> readUse() {
        return sampler.read();
    }

    /** For later launches. */
    void resize(NodeSpec spec) {
        node = spec;
        gpus.resize(spec);
    }

    @Override
    public Taken start(Order.Launch launch, Consumer<Notice> news) {
        AttemptFolder folder = spool.of(launch.job().attempt());
        Resources held = Room.held(launch.job(), spool.node());
        List<Integer> cpus = shared.cpus().take(holder(folder), held.cpus());
        GpuLease lease = gpus.lease(launch, held.gpus());
        Room room = Room.of(launch, node, cpus, shared.confinement(), lease.cudaNames());
        ShepherdLink link = link(folder, room.announces(), lease, news);
        sampler.follow(folder.attempt(), link, true);
        link.launch(
                () -> {
                    lease.awaitGate();
                    return shared.describer().describe(room, launch.payload(), folder, shared.confinement());
                },
                shared.forker());
        return new Taken(
                new Lending(link, holder(folder)),
                new Tenant(room, shared.cpus().topology(), folder, link),
                null);
    }

    @Override
    public Taken find(Attempt attempt, Consumer<Notice> news) {
        AttemptFolder folder = spool.of(attempt);
        Optional<Room> room = Optional.empty();
        Optional<Notice.Finished> last = Optional.empty();
        try {
            room = folder.room();
            last = folder.report();
        } catch (IOException e) {
            LOG.warn("Cannot read the records in {}: {}", folder.path(), e.toString());
        }
        IndexSet held = room.map(found -> found.held().gpus()).orElse(IndexSet.EMPTY);
        GpuLease lease = last.isPresent() ? GpuLease.NONE : gpus.find(attempt, held);
        ShepherdLink link = link(folder, room.filter(Room::announces).isPresent(), lease, news);
        if (last.isPresent()) {
            link.markOver();
        } else {
            room.ifPresent(found -> shared.cpus().hold(holder(folder), found.cpus()));
            sampler.follow(attempt, link, false);
            link.adopt();
        }
        return new Taken(
                new Lending(link, holder(folder)),
                room.map(found -> new Tenant(found, shared.cpus().topology(), folder, link))
                        .orElse(null),
                last.map(word -> gpus.findEnded(word, held)).orElse(null));
    }

    @Override
    public void forget(Attempt attempt) {
        shared.workers().execute(() -> {
            gpus.forget(attempt);
            AttemptFolder folder = spool.of(attempt);
            try {
                folder.remove();
            } catch (IOException | UncheckedIOException e) {
                LOG.warn("Cannot remove {}: {}", folder.path(), e.toString());
            }
        });
    }

    private static String holder(AttemptFolder folder) {
        return folder.path().toString();
    }

    private ShepherdLink link(AttemptFolder folder, boolean announces, GpuLease lease, Consumer<Notice> news) {
        Consumer<Notice> freeingCpus = notice -> {
            if (notice instanceof Notice.Finished) {
                sampler.forget(folder.attempt());
                shared.cpus().release(holder(folder));
            }
            news.accept(lease.amend(notice));
        };
        return new ShepherdLink(folder, announces, shared.workers(), freeingCpus, () -> sweep(folder));
    }

    private Optional<String> sweep(AttemptFolder folder) throws IOException {
        Optional<Room> room = folder.room();
        if (room.isEmpty()) {
            return Optional.empty();
        }
        try (SocketChannel channel = shared.forker().fork()) {
            shared.describer().sweep(room.get(), folder).writeTo(channel);
            return ShepherdNews.read(channel, folder) instanceof ShepherdNews.Finished(var notice)
                    ? Optional.ofNullable(notice.fault())
                    : Optional.empty();
        }
    }

    /** A shepherd whose job lends its CPUs while it is suspended. */
    private final class Lending implements Shepherd {
        private final Shepherd shepherd;
        private final String holder;

        Lending(Shepherd shepherd, String holder) {
            this.shepherd = shepherd;
            this.holder = holder;
        }

        @Override
        public void go() {
            shepherd.go();
        }

        @Override
        public void steer(Order.Steer steer) {
            shared.cpus().suspend(holder, steer.suspended());
            shepherd.steer(steer);
        }

        @Override
        public void send(Signal signal, SignalTarget target) {
            shepherd.send(signal, target);
        }

        @Override
        public void kill() {
            shepherd.kill();
        }
    }
}
