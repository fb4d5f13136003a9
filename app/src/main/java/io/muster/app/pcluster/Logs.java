package io.muster.app.pcluster;

import io.muster.app.ThisMuster;
import io.muster.app.clusters.Clusters;
import io.muster.cloud.head.LogStream;
import io.muster.cloud.head.Member;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/** The subcommands about a cluster's logs. */
record Logs(Clusters clusters, Arguments given) {
    Reply streams() throws IOException, InterruptedException {
        return Reply.of(
                "logStreams",
                chosen(Stack.named(clusters, given)).stream()
                        .map(stream -> Reply.of("logStreamName", stream.name())
                                .with("creationTime", stream.first())
                                .with("firstEventTimestamp", stream.first())
                                .with("lastEventTimestamp", stream.last())
                                .with("lastIngestionTime", stream.last()))
                        .toList());
    }

    /** A token is a position in the stream, to be read forwards or backwards from. */
    Reply events() throws IOException, InterruptedException {
        List<LogStream.Event> all =
                clusters.logEvents(Stack.named(clusters, given).name(), given.stream, given.from, given.until);
        String token = !given.token.isEmpty() ? given.token : given.fromHead ? "f/0" : "b/" + all.size();
        int position = Math.min(all.size(), Integer.parseInt(token.substring(2)));
        boolean forwards = token.startsWith("f");
        int first = forwards ? position : Math.max(0, position - given.limit);
        int end = forwards ? Math.min(all.size(), position + given.limit) : position;
        return Reply.of("nextToken", "f/" + end)
                .with("prevToken", "b/" + first)
                .with(
                        "events",
                        all.subList(first, end).stream()
                                .map(event ->
                                        Reply.of("message", event.message()).with("timestamp", event.at()))
                                .toList());
    }

    Reply export() throws IOException, InterruptedException {
        Stack stack = Stack.named(clusters, given);
        List<LogStream> streams = chosen(stack);
        String folder = "%s-logs-%d".formatted(stack.name(), Instant.now().getEpochSecond());
        Path archive =
                Path.of(given.file.isEmpty() ? folder + ".tar.gz" : given.file).toAbsolutePath();
        try (var tar = new TarArchiveOutputStream(new GZIPOutputStream(Files.newOutputStream(archive)))) {
            tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
            add(tar, folder + "/" + stack.name() + "-cfn-events", Reply.of("events", stack.events()) + "\n");
            for (LogStream stream : streams) {
                add(
                        tar,
                        // Any node can name a stream, and must not thereby name a path.
                        folder + "/cloudwatch-logs/" + stream.name().replace('/', '_'),
                        clusters.logEvents(stack.name(), stream.name(), given.from, given.until).stream()
                                .map(event -> event.at() + " " + event.message() + "\n")
                                .collect(Collectors.joining()));
            }
        }
        return Reply.of("path", archive.toString());
    }

    private static void add(TarArchiveOutputStream tar, String name, String text) throws IOException {
        byte[] content = text.getBytes(StandardCharsets.UTF_8);
        var entry = new TarArchiveEntry(name);
        entry.setSize(content.length);
        tar.putArchiveEntry(entry);
        tar.write(content);
        tar.closeArchiveEntry();
    }

    private List<LogStream> chosen(Stack stack) throws IOException, InterruptedException {
        var streams = new ArrayList<>(clusters.logStreams(stack.name()));
        for (String filter : given.several) {
            Predicate<String> wanted = filter.startsWith("Name=node-type")
                    ? ofHead(stack)
                    : ofHosts(
                            stack, List.of(filter.replaceFirst(".*Values=", "").split(",")));
            streams.removeIf(stream -> !wanted.test(stream.name()));
        }
        return streams;
    }

    private static Predicate<String> ofHead(Stack stack) throws IOException {
        Set<String> nodes = Set.copyOf(
                ThisMuster.design(stack.name(), stack.yaml()).layout().localNames());
        return stream -> !nodes.contains(stream.replaceFirst("\\..*", ""));
    }

    /** A stream begins with its node's name, but scripts know a machine as {@code ip-10-0-0-5}. */
    private Predicate<String> ofHosts(Stack stack, List<String> hosts) throws IOException, InterruptedException {
        Predicate<String> wanted = stream -> hosts.contains(stream.replaceFirst("\\..*", ""));
        for (Member member : clusters.members(stack.name())) {
            if (hosts.contains("ip-" + member.privateAddress().replace('.', '-'))) {
                wanted = wanted.or(member.isHead() ? ofHead(stack) : stream -> stream.contains(member.id()));
            }
        }
        return wanted;
    }
}
