package io.muster.app.clusters;

import io.muster.app.clusters.ClusterRecord.Event;
import io.muster.app.clusters.ClusterRecord.Outcome;
import io.muster.app.clusters.ClusterRecord.State;
import io.muster.app.clusters.Hosting.Phase;
import io.muster.cloud.head.Finding;
import io.muster.cloud.head.Step;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Takes a cluster through the operation in its record. Each step is recorded before it acts, and again when it is done. */
final class Run {
    private static final int MOST_EVENTS = 500;

    private final Ledger ledger;
    private final Hosting hosting;
    private final Progress progress;
    private final Operation.Kind kind;
    private int number;

    Run(Ledger ledger, Hosting hosting, Progress progress) {
        this.ledger = ledger;
        this.hosting = hosting;
        this.progress = progress;
        kind = operation().kind();
    }

    /** A failure is recorded, and then thrown. */
    void toTheEnd() throws InterruptedException {
        try {
            perform(phases());
        } catch (ClusterException e) {
            String failure = e.getMessage() + (kind == Operation.Kind.START_OR_ROLL_BACK ? rollBack() : "");
            ledger.change(cluster -> cluster.withOperation(new Operation(kind, List.of(), failure)));
            throw ClusterException.failed(failure);
        }
        ledger.change(cluster -> finished(cluster).withOperation(null));
    }

    private List<Phase> phases() {
        return switch (kind) {
            case START, START_OR_ROLL_BACK -> checked(hosting.start());
            case UPDATE -> checked(hosting.update());
            case STOP -> hosting.stop();
            case TERMINATE, TERMINATE_AND_DELETE -> ledger.cluster().state().exists() ? hosting.terminate() : List.of();
            case START_FLEET -> hosting.fleet(false);
            case STOP_FLEET -> hosting.fleet(true);
        };
    }

    private ClusterRecord finished(ClusterRecord cluster) {
        return switch (kind) {
            case START, START_OR_ROLL_BACK -> cluster.withState(State.RUNNING);
            case UPDATE ->
                cluster.withConfiguration(cluster.latest()).withAttempted(null).withUpdated(Instant.now());
            case STOP -> cluster.withState(State.STOPPED);
            case TERMINATE, TERMINATE_AND_DELETE -> terminated(cluster);
            case START_FLEET, STOP_FLEET ->
                cluster.withFleetStopped(kind == Operation.Kind.STOP_FLEET).withFleetChanged(Instant.now());
        };
    }

    private static ClusterRecord terminated(ClusterRecord cluster) {
        return cluster.with()
                .state(State.TERMINATED)
                .attempted(null)
                .tokens(Map.of())
                .venues(List.of())
                .fleetStopped(false)
                .build();
    }

    /** Until the check has passed nothing is made, so a cluster that fails it can simply be deleted. */
    private List<Phase> checked(List<Phase> phases) {
        Phase check = Phase.of("Check the configuration", () -> {
            var errors = new StringJoiner("\n");
            for (Finding finding : hosting.check()) {
                switch (finding.level()) {
                    case ERROR -> errors.add(finding.message());
                    case WARNING -> ledger.say("Warning: " + finding.message());
                    case INFO -> ledger.say(finding.message());
                }
            }
            if (errors.length() > 0) {
                throw ClusterException.failed(errors.toString());
            }
            if (kind.starts()) {
                ledger.change(cluster -> cluster.withState(State.PARTIAL).withKept(List.of()));
            }
        });
        return Stream.concat(Stream.of(check), phases.stream()).toList();
    }

    /** From here on a crash leaves a terminate to be finished. Returns how it went. */
    private String rollBack() throws InterruptedException {
        if (!ledger.cluster().state().exists()) {
            return "";
        }
        ledger.change(cluster -> cluster.withOperation(new Operation(Operation.Kind.TERMINATE, List.of(), null)));
        try {
            perform(hosting.terminate());
        } catch (ClusterException e) {
            return "\nWhat had been made could not be removed: " + e.getMessage();
        }
        ledger.change(Run::terminated);
        return "\nWhat had been made was removed.";
    }

    private void perform(List<Phase> phases) throws InterruptedException {
        for (Phase phase : phases) {
            var steps = new ArrayList<Step>();
            attempt(new Step("Plan the next steps", () -> steps.addAll(phase.steps())));
            for (Step step : steps) {
                perform(step);
            }
        }
    }

    private void perform(Step step) throws InterruptedException {
        boolean done = operation().done().contains(step.title());
        progress.say("%2d. %s%s".formatted(++number, step.title(), done ? " (done earlier)" : ""));
        if (!done) {
            ledger.change(cluster -> noting(cluster, step, Outcome.BEGUN, ""));
            attempt(step);
            ledger.change(cluster -> noting(cluster, step, Outcome.DONE, "")
                    .withOperation(operation().after(step.title())));
        }
    }

    private void attempt(Step step) throws InterruptedException {
        try {
            ledger.checkWanted();
            step.action().run();
        } catch (IOException | RuntimeException e) {
            String cause = ClusterException.describe(e);
            ledger.change(cluster -> noting(cluster, step, Outcome.FAILED, cause));
            throw ClusterException.failed("'%s' failed: %s".formatted(step.title(), cause));
        }
    }

    private ClusterRecord noting(ClusterRecord cluster, Step step, Outcome outcome, String detail) {
        var event = new Event(Instant.now(), kind, step.title(), outcome, detail);
        return cluster.withEvents(Stream.concat(cluster.events().stream(), Stream.of(event))
                .skip(Math.max(0, cluster.events().size() + 1 - MOST_EVENTS))
                .toList());
    }

    private Operation operation() {
        return Objects.requireNonNull(ledger.cluster().operation());
    }
}
