package io.muster.config;

import io.muster.core.upkeep.Retention;
import io.muster.core.upkeep.Upkeep;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Reads {@code history}, {@code reboot}, and what {@code logs} says of rotation. */
final class UpkeepReader {
    static final List<String> LOG_KEYS = List.of("cloudWatch", "maxSize", "keep");

    private static final Duration LONGEST = Duration.ofDays(3650);
    private static final Map<Retention.Kind, String> HISTORY = new EnumMap<>(Map.of(
            Retention.Kind.JOBS, "jobs",
            Retention.Kind.STEPS, "steps",
            Retention.Kind.JOB_EVENTS, "jobEvents",
            Retention.Kind.NODE_EVENTS, "nodeEvents",
            Retention.Kind.GPU_EVENTS, "gpuEvents",
            Retention.Kind.MACHINES, "machines",
            Retention.Kind.AUDIT, "audit"));

    private UpkeepReader() {}

    static Upkeep read(Section file) {
        Section logs = file.section("logs", LOG_KEYS);
        return new Upkeep(
                history(file.section("history", HISTORY.values())),
                logs.find("maxSize").map(Value::positiveSize).orElse(Upkeep.DEFAULT.logSize()),
                logs.find("keep").map(count -> count.number(1, 100)).orElse(Upkeep.DEFAULT.oldLogs()),
                file.find("reboot").map(UpkeepReader::reboots).orElse(null));
    }

    private static Retention history(Section section) {
        var periods = new EnumMap<Retention.Kind, Duration>(Retention.Kind.class);
        HISTORY.forEach((kind, key) -> section.find(key)
                .filter(value -> !value.text().equalsIgnoreCase("forever"))
                .ifPresent(value -> periods.put(kind, value.duration(Duration.ofSeconds(1), LONGEST))));
        return new Retention(Map.copyOf(periods));
    }

    private static Upkeep.Reboots reboots(Value value) {
        var keys = new Section(value, List.of("program", "timeLimit", "atOnce", "controllerHost", "awaitBoot"));
        return new Upkeep.Reboots(
                HooksReader.absolutePath(keys.require("program")),
                keys.find("timeLimit")
                        .map(limit -> limit.duration(Duration.ofSeconds(1), Duration.ofDays(1)))
                        .orElse(Duration.ofMinutes(15)),
                keys.find("atOnce").map(count -> count.number(1, 1_000_000)).orElse(0),
                keys.find("controllerHost").map(Value::flag).orElse(false),
                keys.find("awaitBoot").map(Value::flag).orElse(true));
    }
}
