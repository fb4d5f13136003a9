package io.muster.cloud.ec2;

import io.muster.cloud.logs.LogArchive;
import io.muster.core.cloud.AwsAccess;
import io.muster.core.cloud.CloudWatch;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;

/** A whole cluster's log group. One that was there before the cluster may have others' logs, and is never deleted. */
record ClusterLogs(Estate estate) {
    /** Each that was made, as its region and name, on a line of its own. An update may have named another. */
    private static final String MADE_NOTE = "ec2.logGroups";

    Optional<CloudWatch> settings() {
        return Optional.ofNullable(estate.design().layout().settings().cloudWatch());
    }

    <T> List<T> read(Function<LogArchive, List<T>> reading) {
        return settings()
                .map(group -> {
                    try (LogArchive archive = open(group)) {
                        return reading.apply(archive);
                    }
                })
                .orElse(List.of());
    }

    void make() {
        CloudWatch group = settings().orElseThrow();
        try (LogArchive archive = open(group)) {
            if (!archive.exists()) {
                var made = new TreeSet<>(made());
                made.add(lineOf(group));
                estate.notebook().put(MADE_NOTE, String.join("\n", made));
                archive.create(estate.tags("logs"));
            }
            archive.setRetention();
        }
    }

    void remove() {
        var known = new TreeSet<>(made());
        settings().map(ClusterLogs::lineOf).ifPresent(known::add);
        AwsAccess access =
                settings().map(CloudWatch::access).orElse(estate.settings().access());
        for (String line : known) {
            List<String> words = List.of(line.split(" "));
            var group = new CloudWatch(
                    new AwsAccess(words.getFirst(), access.profile(), access.endpoint()),
                    words.getLast(),
                    CloudWatch.FOR_EVER);
            try (LogArchive archive = open(group)) {
                if (!estate.settings().keepLogs() && made().contains(line)) {
                    archive.delete();
                } else if (archive.exists()) {
                    estate.notebook().kept("Log group " + group.group());
                }
            }
        }
    }

    /** It is in the head's account, unless it says how else it is reached. */
    private LogArchive open(CloudWatch group) {
        AwsAccess own = group.access();
        AwsAccess head = estate.settings().access();
        var access = new AwsAccess(
                own.region(),
                own.profile().isEmpty() ? head.profile() : own.profile(),
                own.endpoint().isEmpty() ? head.endpoint() : own.endpoint());
        return new LogArchive(new CloudWatch(access, group.group(), group.retentionDays()));
    }

    private List<String> made() {
        return estate.notebook().get(MADE_NOTE).orElse("").lines().toList();
    }

    private static String lineOf(CloudWatch group) {
        return group.access().region() + " " + group.group();
    }
}
