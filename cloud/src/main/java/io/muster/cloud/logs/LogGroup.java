package io.muster.cloud.logs;

import io.muster.cloud.aws.AwsErrors;
import io.muster.cloud.aws.AwsSession;
import io.muster.core.cloud.CloudWatch;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.cloudwatchlogs.CloudWatchLogsClient;
import software.amazon.awssdk.services.cloudwatchlogs.model.InputLogEvent;
import software.amazon.awssdk.services.cloudwatchlogs.model.PutLogEventsRequest;
import software.amazon.awssdk.services.cloudwatchlogs.model.ResourceAlreadyExistsException;
import software.amazon.awssdk.services.cloudwatchlogs.model.ResourceNotFoundException;

/** One log group, and the files that are on their way to it. One thread uses it. */
final class LogGroup implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LogGroup.class);

    /** The service drops lines that are older, or that have outlived the retention period. */
    private static final int MOST_DAYS_OLD = 14;

    private static final Duration MARGIN = Duration.ofHours(1);

    private final CloudWatch settings;
    private final Path marks;
    private final boolean keeper;
    private final AwsSession session;
    private final CloudWatchLogsClient client;
    private final Map<Map.Entry<String, Path>, Tail> tails = new HashMap<>();
    private boolean established;
    private boolean warnedOfClock;

    /** The {@code keeper} makes the group and sets its retention, so that nodes need no right to. */
    LogGroup(CloudWatch settings, Path marks, boolean keeper) {
        this.settings = settings;
        this.marks = marks;
        this.keeper = keeper;
        session = new AwsSession(settings.access());
        client = session.client(CloudWatchLogsClient.builder());
    }

    CloudWatch settings() {
        return settings;
    }

    /** Sends what is new in each file, by its stream's name. Trouble with one does not hold up the others. */
    Optional<String> round(Map<String, Path> files) {
        Optional<String> trouble = attempt(() -> {
            if (keeper && !established) {
                establish();
            }
        });
        for (Map.Entry<String, Path> file : files.entrySet()) {
            Optional<String> earlier = trouble;
            trouble = attempt(() -> deliver(file.getKey(), file.getValue())).or(() -> earlier);
        }
        return trouble;
    }

    @Override
    public void close() {
        client.close();
        session.close();
    }

    private interface Step {
        void take() throws IOException;
    }

    private static Optional<String> attempt(Step step) {
        try {
            step.take();
            return Optional.empty();
        } catch (SdkException e) {
            return Optional.of(AwsErrors.failureOf(e).words());
        } catch (IOException e) {
            return Optional.of(e.toString());
        }
    }

    private void deliver(String stream, Path file) throws IOException {
        Tail tail = tails.computeIfAbsent(
                Map.entry(stream, file),
                _ -> new Tail(file, marks, String.join(" ", settings.access().region(), settings.group(), stream)));
        int days = settings.retentionDays() == CloudWatch.FOR_EVER
                ? MOST_DAYS_OLD
                : Math.min(MOST_DAYS_OLD, settings.retentionDays());
        Instant now = Instant.now();
        tail.deliver(
                lines -> put(stream, lines), now.minus(Duration.ofDays(days)).plus(MARGIN), now);
    }

    private void put(String stream, List<Batch.Line> lines) {
        var request = PutLogEventsRequest.builder()
                .logGroupName(settings.group())
                .logStreamName(stream)
                .logEvents(lines.stream()
                        .map(line -> InputLogEvent.builder()
                                .timestamp(line.at().toEpochMilli())
                                .message(line.text())
                                .build())
                        .toList())
                .build();
        try {
            put(request);
        } catch (ResourceNotFoundException _) {
            established = false;
            unlessItExists(() -> client.createLogStream(
                    create -> create.logGroupName(settings.group()).logStreamName(stream)));
            put(request);
        }
    }

    private void put(PutLogEventsRequest request) {
        if (client.putLogEvents(request).rejectedLogEventsInfo() != null && !warnedOfClock) {
            warnedOfClock = true;
            LOG.warn(
                    "CloudWatch drops lines of {} for their times. Check this machine's clock.",
                    request.logStreamName());
        }
    }

    private void establish() {
        try {
            setRetention(client, settings);
        } catch (ResourceNotFoundException _) {
            unlessItExists(() -> client.createLogGroup(create -> create.logGroupName(settings.group())));
            setRetention(client, settings);
        }
        established = true;
    }

    static void setRetention(CloudWatchLogsClient client, CloudWatch settings) {
        if (settings.retentionDays() == CloudWatch.FOR_EVER) {
            client.deleteRetentionPolicy(policy -> policy.logGroupName(settings.group()));
        } else {
            client.putRetentionPolicy(
                    policy -> policy.logGroupName(settings.group()).retentionInDays(settings.retentionDays()));
        }
    }

    private static void unlessItExists(Runnable creation) {
        try {
            creation.run();
        } catch (ResourceAlreadyExistsException e) {
            LOG.debug("Another has just made it", e);
        }
    }
}
