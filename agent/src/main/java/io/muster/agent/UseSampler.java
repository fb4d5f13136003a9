package io.muster.agent;

import io.muster.core.catalog.UseReading;
import io.muster.core.gpu.GpuUse;
import io.muster.core.job.Attempt;
import io.muster.core.step.PartUsage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads what one node's attempts are using: often while one is young, and then twice a minute. */
final class UseSampler {
    static final Duration SHORTEST = Duration.ofSeconds(2);
    private static final Duration LONGEST = Duration.ofSeconds(30);

    private final Map<Attempt, Followed> followed = new ConcurrentHashMap<>();
    private final Function<Attempt, Optional<GpuUse>> gpus;

    /** Times are of {@link System#nanoTime}. The CPU time is null until it is known at {@code at}. */
    private record Followed(
            ShepherdLink shepherd,
            long since,
            long at,
            @Nullable Duration cpu) {
        boolean isDue(long now) {
            return now - at >= Math.clamp((now - since) / 10, SHORTEST.toNanos() * 9 / 10, LONGEST.toNanos());
        }
    }

    UseSampler(Function<Attempt, Optional<GpuUse>> gpus) {
        this.gpus = gpus;
    }

    /** One that is not {@code fresh} has used an unknown amount already. */
    void follow(Attempt attempt, ShepherdLink shepherd, boolean fresh) {
        long now = System.nanoTime();
        followed.put(attempt, new Followed(shepherd, now, now, fresh ? Duration.ZERO : null));
    }

    void forget(Attempt attempt) {
        followed.remove(attempt);
    }

    /** Of those that are due. May block. */
    List<UseReading> read() {
        var readings = new ArrayList<UseReading>();
        followed.forEach((attempt, last) -> {
            if (last.isDue(System.nanoTime())) {
                last.shepherd().measureAll().ifPresent(usage -> {
                    PartUsage.OfTask all = usage.tasks().getFirst();
                    Duration cpu = all.usage().totalCpu();
                    long now = System.nanoTime();
                    followed.replace(attempt, new Followed(last.shepherd(), last.since(), now, cpu));
                    if (last.cpu() != null) {
                        double busy = Math.max(0, cpu.minus(last.cpu()).toNanos()) / (double) (now - last.at());
                        readings.add(new UseReading(
                                attempt,
                                busy,
                                all.resident(),
                                gpus.apply(attempt).orElse(null)));
                    }
                });
            }
        });
        return readings;
    }
}
