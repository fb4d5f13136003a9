package io.muster.app.clusters;

import io.muster.cloud.head.Finding;
import io.muster.cloud.head.LogStream;
import io.muster.cloud.head.Member;
import io.muster.cloud.head.Step;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What holds a cluster: a cloud, or this machine. */
interface Hosting extends AutoCloseable {
    /** Steps that can be listed only once those before them are done. */
    @FunctionalInterface
    interface Phase {
        List<Step> steps() throws IOException;

        static Phase of(String title, Step.Action action) {
            return () -> List.of(new Step(title, action));
        }
    }

    List<Finding> check() throws IOException;

    List<Phase> start();

    /** Brings a running cluster to its configuration. */
    List<Phase> update();

    List<Phase> fleet(boolean stopped);

    List<Phase> stop();

    List<Phase> terminate();

    List<Member> members() throws IOException, InterruptedException;

    /** The elastic groups that have given up launching, as last heard. */
    List<String> pausedGroups() throws IOException, InterruptedException;

    /** Why a head that should serve does not, as a sentence. */
    Optional<String> trouble() throws IOException;

    List<String> connect(String user, List<String> arguments) throws IOException;

    List<LogStream> logStreams() throws IOException;

    List<LogStream.Event> logEvents(String stream, Instant from, Instant until) throws IOException;

    @Override
    void close();
}
