package io.muster.cloud.logs;

import io.muster.cloud.aws.AwsSession;
import io.muster.cloud.head.LogStream;
import io.muster.core.cloud.CloudWatch;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import software.amazon.awssdk.services.cloudwatchlogs.CloudWatchLogsClient;
import software.amazon.awssdk.services.cloudwatchlogs.model.GetLogEventsResponse;
import software.amazon.awssdk.services.cloudwatchlogs.model.ResourceNotFoundException;

/** A log group, as whoever makes and removes its cluster sees it. It fails as the SDK does. */
public final class LogArchive implements AutoCloseable {
    private final CloudWatch settings;
    private final AwsSession session;
    private final CloudWatchLogsClient client;

    public LogArchive(CloudWatch settings) {
        this.settings = settings;
        session = new AwsSession(settings.access());
        client = session.patientClient(CloudWatchLogsClient.builder());
    }

    /** A group comes before all others that begin with its name. */
    public boolean exists() {
        return client.describeLogGroups(ask -> ask.logGroupNamePrefix(settings.group())).logGroups().stream()
                .anyMatch(group -> group.logGroupName().equals(settings.group()));
    }

    public void create(Map<String, String> tags) {
        client.createLogGroup(create -> create.logGroupName(settings.group()).tags(tags));
    }

    public void setRetention() {
        LogGroup.setRetention(client, settings);
    }

    public void delete() {
        if (exists()) {
            client.deleteLogGroup(delete -> delete.logGroupName(settings.group()));
        }
    }

    public List<LogStream> streams() {
        try {
            return client.describeLogStreamsPaginator(ask -> ask.logGroupName(settings.group())).logStreams().stream()
                    .map(stream -> new LogStream(
                            stream.logStreamName(),
                            Instant.ofEpochMilli(
                                    Objects.requireNonNullElse(stream.firstEventTimestamp(), stream.creationTime())),
                            Instant.ofEpochMilli(
                                    Objects.requireNonNullElse(stream.lastEventTimestamp(), stream.creationTime()))))
                    .toList();
        } catch (ResourceNotFoundException _) {
            return List.of();
        }
    }

    /** A page may be empty and yet not be the last, which is the one that gives its token back. */
    public List<LogStream.Event> events(String stream, Instant from, Instant until) {
        var events = new ArrayList<LogStream.Event>();
        String token = null;
        while (true) {
            String sent = token;
            GetLogEventsResponse page = client.getLogEvents(ask -> ask.logGroupName(settings.group())
                    .logStreamName(stream)
                    .startFromHead(true)
                    .startTime(from.isAfter(Instant.EPOCH) ? from.toEpochMilli() : null)
                    .endTime(until.isBefore(Instant.now()) ? Math.max(0, until.toEpochMilli()) : null)
                    .nextToken(sent));
            page.events()
                    .forEach(event ->
                            events.add(new LogStream.Event(Instant.ofEpochMilli(event.timestamp()), event.message())));
            token = page.nextForwardToken();
            if (token == null || token.equals(sent)) {
                return events.stream()
                        .filter(event -> event.at().isBefore(until))
                        .toList();
            }
        }
    }

    @Override
    public void close() {
        client.close();
        session.close();
    }
}
