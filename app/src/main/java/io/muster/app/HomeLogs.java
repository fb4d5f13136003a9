package io.muster.app;

import io.muster.agent.Agent;
import io.muster.agent.Hardware;
import io.muster.agent.cloud.RentedMachine;
import io.muster.cloud.logs.LogShipper;
import io.muster.core.api.Cluster;
import io.muster.core.api.Settings;
import io.muster.core.cloud.AwsAccess;
import io.muster.core.cloud.CloudWatch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Which of a home's logs each daemon sends to CloudWatch. Streams are named as ParallelCluster's are. */
final class HomeLogs {
    private HomeLogs() {}

    static LogShipper ofController(Home home, Cluster controller) {
        return start(
                home,
                Daemon.CONTROLLER,
                () -> Optional.ofNullable(controller.about().settings().cloudWatch()),
                () -> Map.of(controller.about().host() + ".controller", Daemon.CONTROLLER.log(home)));
    }

    static LogShipper ofAgent(Home home, Agent agent) throws IOException {
        String machine = machineOf(home);
        boolean joined = home.hasJoined();
        // None is dropped: a node that fails its check may be gone before the line that says so has been sent.
        var checkers = new HashMap<Path, String>();
        return start(
                home,
                Daemon.AGENT,
                () -> agent.settings().map(Settings::cloudWatch).map(group -> joined ? withoutProfile(group) : group),
                () -> {
                    agent.healthLogFolders()
                            .forEach((folder, nodes) ->
                                    checkers.put(folder, joined || nodes.size() > 1 ? machine : nodes.getFirst()));
                    var files = new TreeMap<>(Map.of(
                            machine + ".agent", Daemon.AGENT.log(home),
                            machine + ".boot", NodeBoot.folder(home).resolve("log")));
                    checkers.forEach((folder, source) -> files.putAll(ofChecks(source, folder)));
                    return files;
                });
    }

    static Map<String, Path> ofChecks(String source, Path folder) {
        return Map.of(
                source + ".slurm_health_check", folder.resolve("slurm_health_check.log"),
                source + ".slurm_health_check_events", folder.resolve("slurm_health_check.events"));
    }

    /** An elastic node's name passes from one machine to the next. */
    private static String machineOf(Home home) throws IOException {
        Optional<Affiliation> joined = Affiliation.storedIn(home);
        if (joined.isEmpty()) {
            return Hardware.detect().name();
        }
        return joined.get().name()
                + RentedMachine.of(NodeBoot.folder(home), joined.get().controller())
                        .map(rented -> "." + rented.instance())
                        .orElse("");
    }

    /** The profile is in the files of the controller's machine. */
    private static CloudWatch withoutProfile(CloudWatch group) {
        AwsAccess access = group.access();
        return new CloudWatch(
                new AwsAccess(access.region(), "", access.endpoint()), group.group(), group.retentionDays());
    }

    private static LogShipper start(
            Home home, Daemon daemon, Supplier<Optional<CloudWatch>> destination, Supplier<Map<String, Path>> files) {
        return LogShipper.start(
                () -> destination.get().map(group -> new LogShipper.Plan(group, files.get())),
                home.state().resolve(daemon.title() + ".shipped"),
                daemon == Daemon.CONTROLLER);
    }
}
