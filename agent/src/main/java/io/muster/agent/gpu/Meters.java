package io.muster.agent.gpu;

import io.muster.core.gpu.Gpu;
import io.muster.core.gpu.GpuUse;
import io.muster.core.job.Attempt;
import io.muster.core.value.IndexSet;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Samples what each attempt makes of its GPUs. */
final class Meters {
    private static final int SAMPLES_PER_SAVE = 10;

    /** One GPU under one attempt. {@code percents} adds up the samples' utilization; the peak is in bytes. */
    record Tally(Attempt attempt, int gpu, long samples, long percents, long peak) {
        Tally plus(Devices.Load load) {
            return new Tally(attempt, gpu, samples + 1, percents + load.percent(), Math.max(peak, load.memory()));
        }
    }

    record Kept(List<Tally> tallies) {}

    private final Memo<Kept> memo;
    private final List<Tally> tallies = new ArrayList<>();

    /** The attempt that is running on each GPU. */
    private final Map<Integer, Attempt> users = new HashMap<>();

    private final Map<Integer, Devices.Load> latest = new HashMap<>();
    private int rounds;

    Meters(Path folder) {
        memo = new Memo<>(folder.resolve("use.json"), Kept.class);
        memo.read().ifPresent(kept -> tallies.addAll(kept.tallies()));
    }

    synchronized void start(Attempt attempt, IndexSet gpus) {
        gpus.stream().forEach(gpu -> users.put(gpu, attempt));
        gpus.stream().forEach(latest::remove);
    }

    synchronized Optional<GpuUse> latest(Attempt attempt) {
        return latest.entrySet().stream()
                .filter(gpu -> attempt.equals(users.get(gpu.getKey())))
                .map(Map.Entry::getValue)
                .map(load -> new GpuUse(1, load.percent(), load.memory(), load.memory()))
                .reduce(GpuUse::plus);
    }

    void sample(List<Gpu> gpus, Devices devices) throws InterruptedException {
        for (Gpu gpu : gpus) {
            Optional<Attempt> user = user(gpu);
            if (user.isPresent()) {
                devices.load(gpu).ifPresent(load -> add(user.get(), gpu, load));
            }
        }
        saveNowAndThen();
    }

    /** Empty if it was never sampled. The answer stays the same until {@link #forget}. */
    synchronized Optional<GpuUse> stop(Attempt attempt) {
        users.values().removeIf(attempt::equals);
        Optional<GpuUse> use = tallies.stream()
                .filter(tally -> tally.attempt().equals(attempt))
                .map(tally -> new GpuUse(
                        1, Math.round((float) tally.percents() / tally.samples()), tally.peak(), tally.peak()))
                .reduce(GpuUse::plus);
        use.ifPresent(_ -> memo.keep(new Kept(tallies)));
        return use;
    }

    synchronized void forget(Attempt attempt) {
        if (tallies.removeIf(tally -> tally.attempt().equals(attempt))) {
            memo.keep(new Kept(tallies));
        }
    }

    private synchronized Optional<Attempt> user(Gpu gpu) {
        return Optional.ofNullable(users.get(gpu.index()));
    }

    private synchronized void add(Attempt attempt, Gpu gpu, Devices.Load load) {
        if (attempt.equals(users.get(gpu.index()))) {
            Tally before = tallies.stream()
                    .filter(tally -> tally.attempt().equals(attempt) && tally.gpu() == gpu.index())
                    .findFirst()
                    .orElse(new Tally(attempt, gpu.index(), 0, 0, 0));
            latest.put(gpu.index(), load);
            tallies.remove(before);
            tallies.add(before.plus(load));
        }
    }

    private synchronized void saveNowAndThen() {
        if (!users.isEmpty() && rounds++ % SAMPLES_PER_SAVE == 0) {
            memo.keep(new Kept(tallies));
        }
    }
}
