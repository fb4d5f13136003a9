package io.muster.app.clusters;

import io.muster.cloud.head.Depot;
import io.muster.protocol.Json;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The two objects through which a head is managed. The order says how the cluster is to be, whatever came before it, so
 * none is ever lost by being replaced.
 */
record Mailbox(Depot depot) {
    /** A head keeps the Muster that it was made with, so it may be older than whoever writes to it. */
    static final int VERSION = 1;

    private static final String ORDER = "order.json";
    private static final String REPORT = "report.json";

    /** What an order asks for, beside its configuration. */
    enum Wish {
        START,
        UPDATE,
        START_FLEET,
        STOP_FLEET,
        /** End the jobs, the nodes and the daemons. */
        DOWN
    }

    /** {@code devices} are the names that the head's system may know it by, apart by spaces. */
    record Disk(String devices, String path) {}

    /**
     * From the manager to the head.
     *
     * @param id new for each
     * @param owner the id that the controller tags its machines with
     * @param address the head's own, as the nodes reach it
     */
    record Order(
            int version, String id, Wish wish, String owner, String address, String configuration, List<Disk> disks) {}

    /**
     * From the head, whenever there is news, and at least twice a minute.
     *
     * @param order the id of the latest that it has read
     * @param log the end of what it has printed for that
     * @param running whether the daemons are
     * @param failure null if the order is being carried out or has been
     */
    record Report(
            String order,
            boolean finished,
            @Nullable String failure,
            List<String> log,
            boolean running,
            List<String> paused,
            Instant at) {}

    void send(Order order) throws IOException {
        depot.put(ORDER, Json.encode(order));
    }

    void send(Report report) throws IOException {
        depot.put(REPORT, Json.encode(report));
    }

    Optional<Order> order() throws IOException {
        return depot.get(ORDER).map(content -> Json.decode(content, Order.class));
    }

    Optional<Report> report() throws IOException {
        return depot.get(REPORT).map(content -> Json.decode(content, Report.class));
    }
}
