package io.muster.cloud.head;

import io.muster.core.head.Draft;
import io.muster.core.head.Storage;
import java.io.IOException;
import java.time.Instant;
import java.util.List;

/**
 * One whole cluster's place in one cloud. It is made from the cluster's design and its {@link Notebook}, and keeps
 * whatever it must remember there. A failure is a {@code CloudException}.
 *
 * <p>A start runs {@link #foundations}, puts Muster in the {@link #depot}, runs {@link #headUp}, and sends the head its
 * configuration through the depot. An update runs the foundations and {@code headUp} of the new design, and sends that. A stop ends the nodes
 * and runs {@link #headDown}. A terminate runs {@link #headRemoval}, ends the nodes, and runs {@link #removal}.
 *
 * <p>The controller's nodes bear {@code Owner.ID_TAG} with the notebook's id, and it ends any other machine that does.
 * So the head, and all else that is made here, bear {@link Notebook#tags} instead.
 */
public interface Infrastructure extends AutoCloseable {
    /** What is wrong with the design in this account. It changes nothing. */
    List<Finding> check();

    /** Make what the head needs: the depot, firewall rules, permissions, storage. */
    List<Step> foundations();

    /** There is one once the foundations stand. */
    Depot depot();

    /** Make the head if there is none and start it if it is stopped, with its disks attached. They wait until it runs. */
    List<Step> headUp(String userData);

    /** For a disk, the names that its device may have on the head, apart by spaces; for anything else, the source to mount. Asked only if the file has no source. */
    String locate(Storage storage);

    /** Writes what has been made into the file that the head will run, such as each group's firewall and role. */
    void resolve(Draft file);

    /** Stop the head so that it is not billed, and keep its disks. */
    List<Step> headDown();

    /** Remove the head, and wait until it has gone. */
    List<Step> headRemoval();

    /** Remove all else that was made, however far a start got. What stays is told to {@link Notebook#kept}. */
    List<Step> removal();

    /** The head and the nodes, but none that has gone. */
    List<Member> members();

    /**
     * The command line that logs in to the head, or runs a command there.
     *
     * @param user empty for the image's own
     * @param arguments for ssh, after the destination: options, then a command
     */
    List<String> connect(String user, List<String> arguments) throws IOException;

    /** What the head has written to its console, asked for when it does not answer. */
    default String console() {
        return "";
    }

    /** Empty where the cloud keeps no logs of the cluster. */
    default List<LogStream> logStreams() {
        return List.of();
    }

    /** A stream's events from one time until before another, oldest first. */
    default List<LogStream.Event> logEvents(String stream, Instant from, Instant until) {
        return List.of();
    }

    @Override
    default void close() {}
}
