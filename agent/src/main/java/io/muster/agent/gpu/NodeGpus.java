package io.muster.agent.gpu;

import static java.util.Objects.requireNonNull;

import io.muster.core.api.Settings;
import io.muster.core.gpu.GpuHealth;
import io.muster.core.gpu.GpuNotice;
import io.muster.core.gpu.GpuOrder;
import io.muster.core.gpu.GpuUse;
import io.muster.core.job.Attempt;
import io.muster.core.node.NodeSpec;
import io.muster.core.value.IndexSet;
import io.muster.protocol.Notice;
import io.muster.protocol.Order;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One node's GPUs, as its agent sees them. No method waits for a GPU, and a node without any starts and writes nothing. */
public final class NodeGpus implements GpuKeeper, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(NodeGpus.class);

    private record Station(NodeSpec.Gpus declared, Watch watch, Errands errands) {}

    private final NodeParts node;
    private final List<Attempt> endedUnwatched = new ArrayList<>();
    private volatile @Nullable Station station;
    private GpuOrder.@Nullable Steer steer;

    public NodeGpus(NodeSpec spec, Path folder, Toolbox toolbox) {
        node = NodeParts.of(spec.name(), folder, toolbox);
        station = stationFor(spec.gpus());
    }

    @Override
    public synchronized void start() {
        current().ifPresent(now -> now.watch().start());
        endedUnwatched.forEach(node.turns()::release);
        endedUnwatched.clear();
    }

    @Override
    public void connect(Consumer<Notice> line, Function<List<GpuNotice>, Notice> hello) {
        node.outbox().connect(line, hello);
    }

    @Override
    public void configure(Settings settings) {
        GpuHealth before = node.settings().health();
        node.settings().set(settings);
        if (!before.equals(settings.gpuHealth())) {
            current().ifPresent(now -> now.watch().changed());
        }
    }

    /** Where its checks are logged, if it has GPUs and has been told the settings. */
    public Optional<Path> logFolder() {
        return current()
                .flatMap(_ -> node.settings().given())
                .map(told -> HealthCheckLog.folderOf(node, told.gpuHealth()));
    }

    public void resize(NodeSpec spec) {
        Station before = station;
        if (!Objects.equals(spec.gpus(), before == null ? null : before.declared())) {
            close();
            renew(spec.gpus());
        }
    }

    @Override
    public synchronized void obey(GpuOrder order) {
        switch (order) {
            case GpuOrder.Steer next -> {
                steer = next;
                current().ifPresent(now -> {
                    now.watch().dossiers.follow(next);
                    now.errands().want(next.task());
                });
            }
            case GpuOrder.Recorded(var id) -> node.outbox().recorded(id);
            case GpuOrder.Inject(var uuid, var fault) ->
                current()
                        .map(Station::watch)
                        .ifPresent(
                                watch -> watch.census().find(uuid).ifPresent(gpu -> watch.devices.inject(gpu, fault)));
        }
    }

    /** Gives an attempt its GPUs, which interrupts a check of them. */
    public GpuLease lease(Order.Launch launch, IndexSet held) {
        boolean checked = launch.gpuGate() != null && launch.gpuGate().check() != null;
        return held.isEmpty() && !checked ? GpuLease.NONE : lease(launch.job().attempt(), held, launch);
    }

    /** The lease of an attempt that an earlier agent started, and that is still running. */
    public GpuLease find(Attempt attempt, IndexSet held) {
        return held.isEmpty() ? GpuLease.NONE : lease(attempt, held, null);
    }

    /** Completes the last word of one that ended meanwhile. What the kernel logged in that time is laid at its door. */
    public synchronized Notice.Finished findEnded(Notice.Finished last, IndexSet held) {
        node.turns().hold(last.attempt(), held);
        endedUnwatched.add(last.attempt());
        return new Notice.Finished(
                last.attempt(),
                last.report(),
                last.fault(),
                node.meters().stop(last.attempt()).orElse(null));
    }

    /** By the latest sample of each of its GPUs. */
    public Optional<GpuUse> useNow(Attempt attempt) {
        return node.meters().latest(attempt);
    }

    public void forget(Attempt attempt) {
        node.meters().forget(attempt);
    }

    @Override
    public void close() {
        current().ifPresent(now -> {
            now.errands().close();
            now.watch().close();
        });
    }

    /** Once it is closed: a later node of this name, such as the next emulated machine, has sound simulated GPUs. */
    public void forget() {
        SimulatedDevices.memoIn(node.folder()).keep(new SimulatedDevices.Faults(List.of()));
    }

    /** Waits until the GPUs have been found and read once. */
    void awaitFirstReading() throws InterruptedException {
        requireNonNull(station).watch().awaitCensus();
    }

    private synchronized void renew(NodeSpec.@Nullable Gpus declared) {
        station = stationFor(declared);
        if (declared == null) {
            node.outbox().list(new GpuNotice.Inventory(List.of(), null));
        }
        start();
        if (steer != null) {
            obey(steer);
        }
    }

    private GpuLease lease(Attempt attempt, IndexSet held, Order.@Nullable Launch launch) {
        return current()
                .<GpuLease>map(then -> new Lease(
                        attempt, held, node, () -> current().orElse(then).watch(), launch))
                .orElse(GpuLease.NONE);
    }

    private Optional<Station> current() {
        return Optional.ofNullable(station);
    }

    private @Nullable Station stationFor(NodeSpec.@Nullable Gpus declared) {
        if (declared == null || declared.count() == 0) {
            return null;
        }
        if (!declared.simulated() && node.toolbox().standIns() != null) {
            LOG.warn(
                    "The GPUs of {} are stand-ins, from {}",
                    node.name(),
                    node.toolbox().standIns());
        }
        var watch = new Watch(declared, node);
        return new Station(declared, watch, new Errands(watch, node));
    }
}
