package io.muster.core.rules;

import static io.muster.core.rules.Refusals.refuse;
import static java.util.Objects.requireNonNull;

import io.muster.core.api.ErrorCode;
import io.muster.core.api.Refusal;
import io.muster.core.job.Job;
import io.muster.core.job.JobState;
import io.muster.core.node.Node;
import io.muster.core.node.NodeSpec;
import io.muster.core.reservation.Flag;
import io.muster.core.reservation.Reservation;
import io.muster.core.reservation.Window;
import io.muster.core.resource.Allocation;
import io.muster.core.resource.Constraint;
import io.muster.core.resource.Counts;
import io.muster.core.resource.Range;
import io.muster.core.resource.ResourceRequest;
import io.muster.core.schedule.Demand;
import io.muster.core.schedule.Placer;
import io.muster.core.state.ClusterState;
import io.muster.core.value.HostList;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whether there is room for a reservation beside the others and the running jobs, and on which nodes. */
final class ReservationRoom {
    /** Two weeks of hourly repeats: after that, any two patterns have met if they ever will. */
    private static final int MOST_REPEATS = 2 * 7 * 24;

    private final ClusterState state;
    private final Instant now;
    private final Reservation wanted;
    private final List<Reservation> concurrent;
    private final @Nullable Reservation before;

    ReservationRoom(ClusterState state, Instant now, Reservation wanted) {
        this.state = state;
        this.now = now;
        this.wanted = wanted;
        before = state.reservations().find(wanted.name()).orElse(null);
        concurrent = state.reservations().all().stream()
                .filter(other -> !other.name().equals(wanted.name()) && meet(wanted, other))
                .toList();
    }

    /** The nodes that a reservation may draw on: those of its partition, if it has one, with its features. */
    static List<NodeSpec> pool(ClusterState state, Reservation reservation) {
        Constraint features = reservation.features();
        List<NodeSpec> nodes = reservation.partition() == null
                ? state.site().layout().nodes()
                : state.site().nodesOf(reservation.partition());
        return nodes.stream()
                .filter(node -> features == null
                        || features.alternatives().stream()
                                .anyMatch(way -> way.everyNode().test(node.features())))
                .toList();
    }

    Optional<Refusal> conflict() {
        return withFeatures()
                .or(this::withReservations)
                .or(this::withJobs)
                .or(this::overLicenses)
                .or(this::withOwnJobs);
    }

    /** So many nodes that are free for it: first those that its jobs are on, then the preferred, then the idle. */
    Optional<List<String>> choose(int count, Set<String> preferred, Predicate<String> allowed) {
        if (count == 0) {
            return Optional.of(List.of());
        }
        Set<String> inUse = ownJobs().flatMap(job -> job.nodesHeld().stream()).collect(Collectors.toSet());
        List<NodeSpec> free = pool(state, wanted).stream()
                .filter(node -> allowed.test(node.name()) && available(state.node(node)))
                .sorted(Comparator.comparing((NodeSpec node) -> !inUse.contains(node.name()))
                        .thenComparing(node -> !preferred.contains(node.name()))
                        .thenComparing(node -> concurrent.stream().anyMatch(other -> has(other, node.name())))
                        .thenComparing(node -> intruder(node.name()).isPresent()))
                .toList();
        ResourceRequest request =
                ResourceRequest.DEFAULT.withNodes(new Range(count, count)).withConstraint(wanted.features());
        return Placer.place(Demand.of(request, 0), free, NodeSpec::capacity).map(Allocation::nodes);
    }

    /** Whether the node could be chosen for it. */
    boolean available(Node node) {
        return (wanted.has(Flag.MAINT) || !outOfService(node))
                && rivals().noneMatch(other -> has(other, node.name()))
                && (wanted.has(Flag.IGNORE_JOBS) || intruder(node.name()).isEmpty());
    }

    /** One that is only silent is not: all are, for a moment, when the controller starts. */
    static boolean outOfService(Node node) {
        return node.status().closedForReboot()
                || node.status().down()
                || node.status().drain()
                || node.withheld().wholeNode();
    }

    private Optional<Refusal> withFeatures() {
        if (wanted.features() == null) {
            return Optional.empty();
        }
        Set<String> suitable = pool(state, wanted.withPartition(null)).stream()
                .map(NodeSpec::name)
                .collect(Collectors.toSet());
        List<String> unsuited =
                wanted.nodes().stream().filter(node -> !suitable.contains(node)).toList();
        return unsuited.isEmpty()
                ? Optional.empty()
                : refuse(
                        ErrorCode.INVALID_FEATURE,
                        "%s does not match Features=%s.".formatted(HostList.fold(unsuited), wanted.features()),
                        "Name other nodes, or give NodeCnt.");
    }

    private Optional<Refusal> withReservations() {
        return rivals().flatMap(other -> {
                    List<String> shared = wanted.nodes().stream()
                            .filter(node -> has(other, node) && !promised(node))
                            .toList();
                    return shared.isEmpty()
                            ? Stream.empty()
                            : Stream.of(new Refusal(
                                    ErrorCode.RESERVATION_OVERLAP,
                                    "Reservation %s has %s at that time."
                                            .formatted(other.name(), HostList.fold(shared)),
                                    "Choose other nodes or another time, or add Flags=OVERLAP."));
                })
                .findFirst();
    }

    private Optional<Refusal> withJobs() {
        return wanted.nodes().stream()
                .filter(node -> !wanted.has(Flag.IGNORE_JOBS) && !promised(node))
                .flatMap(node -> intruder(node)
                        .map(job -> new Refusal(
                                ErrorCode.NODES_BUSY,
                                "Job %s may still be running on %s when the reservation begins."
                                        .formatted(job.label(), node),
                                "Start later, choose other nodes, or let it run on with Flags=IGNORE_JOBS."))
                        .stream())
                .findFirst();
    }

    private Optional<Refusal> overLicenses() {
        Counts left = concurrent.stream()
                .map(Reservation::licenses)
                .reduce(state.site().layout().licenses(), Counts::minus);
        return left.lacking(wanted.licenses())
                .map(name -> new Refusal(
                        ErrorCode.INVALID_LICENSES,
                        "Other reservations leave %d of licence %s at that time."
                                .formatted(Math.max(0, left.get(name)), name),
                        "Ask for fewer, or choose another time."));
    }

    /** A node that is taken from under one of its own jobs would look free to the next reservation. */
    private Optional<Refusal> withOwnJobs() {
        Set<String> kept = Set.copyOf(wanted.nodes());
        return ownJobs()
                .filter(job -> job.nodesHeld().stream()
                        .anyMatch(node -> before != null && has(before, node) && !kept.contains(node)))
                .findFirst()
                .map(job -> new Refusal(
                        ErrorCode.RESERVATION_IN_USE,
                        "Job %s runs on nodes that the reservation would lose.".formatted(job.label()),
                        "Wait for it to end, or cancel it."));
    }

    private Stream<Job> ownJobs() {
        return state.indexes().claims().on(wanted.name()).stream()
                .map(state.jobs()::get)
                .filter(Job::active);
    }

    private Stream<Reservation> rivals() {
        return wanted.mayOverlap() ? Stream.empty() : concurrent.stream().filter(other -> !other.mayOverlap());
    }

    /** Whether it has the node already, for all of the time that it now wants it. What came since has no say in that. */
    private boolean promised(String node) {
        return before != null
                && has(before, node)
                && !wanted.start().isBefore(before.start())
                && !wanted.end().isAfter(before.end())
                && (wanted.repeat().isEmpty() || wanted.repeat().equals(before.repeat()))
                && before.mayOverlap() == wanted.mayOverlap();
    }

    /** A job of others that may be on the node when the reservation begins, or in time that it adds to its end. */
    private Optional<Job> intruder(String node) {
        Instant needed = before != null && has(before, node) && !wanted.start().isBefore(before.start())
                ? before.end()
                : wanted.windowAt(now).map(Window::start).orElse(now);
        return requireNonNull(state.nodes().get(node)).tenants().keySet().stream()
                .map(state.jobs()::get)
                .filter(job -> !(job.state() instanceof JobState.Completing))
                .filter(job -> !wanted.name()
                        .equals(job.run().orElseThrow().allocation().reservation()))
                .filter(job -> job.state() instanceof JobState.Suspended
                        || state.reservations()
                                .lastMomentOf(job.run().orElseThrow())
                                .isAfter(needed))
                .findFirst();
    }

    private boolean has(Reservation stored, String node) {
        return state.reservations().nodesOf(stored).contains(node);
    }

    private boolean meet(Reservation one, Reservation other) {
        if (one.lead() != null || other.lead() != null) {
            Reservation floating = one.lead() != null ? one : other;
            Window window = floating.windowAt(now).orElseThrow();
            return (one.lead() != null ? other : one)
                    .windowsFrom(now)
                    .limit(MOST_REPEATS)
                    .anyMatch(each ->
                            each.start().isBefore(window.end()) && each.end().isAfter(window.start()));
        }
        Instant from = Collections.max(List.of(now, one.start(), other.start()));
        return one.windowsFrom(from).limit(MOST_REPEATS).anyMatch(window -> other.meets(window.start(), window.end()));
    }
}
