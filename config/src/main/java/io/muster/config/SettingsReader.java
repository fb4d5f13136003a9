package io.muster.config;

import io.muster.core.api.Scheduling;
import io.muster.core.api.Settings;
import io.muster.core.api.SettingsBuilder;
import io.muster.core.step.Mpi;
import io.muster.core.value.MemorySize;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Reads the cluster's name and the sections that apply to all of it. */
final class SettingsReader {
    private static final MemorySize LARGEST_PAYLOAD = new MemorySize(128);
    private static final int MOST = 2_000_000_000;
    private static final Duration LONGEST = Duration.ofDays(365);

    private static final List<Key<SettingsBuilder>> JOBS = List.of(
            new Key<>("firstId", (to, value) -> to.firstJobId(value.number(1, MOST))),
            new Key<>("defaultMemoryPerCpu", (to, value) -> to.defaultMemoryPerCpu(value.positiveSize())),
            new Key<>("killWait", (to, value) -> to.killWait(value.duration(Duration.ZERO, Duration.ofDays(1)))),
            new Key<>("stuckWait", (to, value) -> to.stuckWait(value.duration(Duration.ofSeconds(1), LONGEST))),
            new Key<>("tmpFolder", (to, value) -> to.tmpFolder(HooksReader.absolutePath(value))),
            new Key<>("defaultMpi", (to, value) -> to.defaultMpi(mpi(value))),
            new Key<>("maxArraySize", (to, value) -> to.maxArraySize(value.number(1, 4_000_001))),
            new Key<>("maxJobsPerUser", (to, value) -> to.maxJobsPerUser(value.number(1, MOST))),
            new Key<>("maxScriptSize", (to, value) -> to.maxScriptSize(payloadSize(value))),
            new Key<>("maxEnvironmentSize", (to, value) -> to.maxEnvironmentSize(payloadSize(value))),
            new Key<>("minJobAge", (to, value) -> to.minJobAge(value.duration(Duration.ZERO, LONGEST))),
            new Key<>("maxEndedJobs", (to, value) -> to.maxEndedJobs(value.number(0, MOST))));

    private static final List<Key<SettingsBuilder>> SCHEDULING = List.of(
            new Key<>("policy", (to, value) -> to.scheduling(to.scheduling().learning(learns(value)))),
            new Key<>(
                    "patience",
                    (to, value) -> to.scheduling(
                            to.scheduling().withPatience(value.duration(Duration.ofSeconds(1), LONGEST)))),
            new Key<>("backfillDepth", (to, value) -> to.backfillDepth(value.number(1, 1_000_000))),
            new Key<>("nodeTimeout", (to, value) -> to.nodeTimeout(value.duration(Duration.ofSeconds(1), LONGEST))));

    private SettingsReader() {}

    static Settings read(Section file) {
        SettingsBuilder settings = SettingsBuilder.builder(Settings.DEFAULT);
        file.find("name").ifPresent(name -> settings.name(name.name()));
        file.find("jobs").ifPresent(jobs -> new Section(jobs, Key.names(JOBS)).applyTo(settings, JOBS));
        file.find("scheduling")
                .ifPresent(scheduling -> new Section(scheduling, Key.names(SCHEDULING)).applyTo(settings, SCHEDULING));
        file.find("hooks").map(HooksReader::read).ifPresent(settings::hooks);
        file.find("portal").map(PortalReader::read).ifPresent(settings::portal);
        file.find("policy").map(PolicyReader::read).ifPresent(settings::policy);
        file.section("logs", UpkeepReader.LOG_KEYS)
                .find("cloudWatch")
                .map(logs -> AwsReader.logs(logs, settings.name()))
                .ifPresent(settings::cloudWatch);
        return settings.logins(LoginsReader.read(file))
                .notifications(NotificationsReader.read(file))
                .upkeep(UpkeepReader.read(file))
                .build();
    }

    private static MemorySize payloadSize(Value value) {
        MemorySize size = value.positiveSize();
        if (size.mebibytes() > LARGEST_PAYLOAD.mebibytes()) {
            throw value.error("%s is too large. Write at most %s.".formatted(size, LARGEST_PAYLOAD));
        }
        return size;
    }

    private static Mpi mpi(Value value) {
        return switch (value.text().toLowerCase(Locale.ROOT)) {
            case "none" -> Mpi.NONE;
            case "pmi", "pmi2" -> Mpi.PMI;
            case "pmix" -> Mpi.PMIX;
            default -> throw value.error("'%s' is not known. Write pmi2, pmix or none.".formatted(value.text()));
        };
    }

    private static boolean learns(Value value) {
        return Scheduling.learnsUnder(value.text())
                .orElseThrow(() -> value.error("'%s' is not known. %s".formatted(value.text(), Scheduling.CHOICE)));
    }
}
