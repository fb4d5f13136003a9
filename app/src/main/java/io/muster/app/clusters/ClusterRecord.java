package io.muster.app.clusters;

import io.muster.core.cloud.Venue;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * All that the registry has of one cluster. Its components' names are the stored format.
 *
 * @param id tags all that is made for it
 * @param provider its head's, also if it is emulated
 * @param attempted that of an update which has not succeeded; things may have been made for it
 * @param notes its cloud's, and the steps'
 * @param venues wherever its controller may have launched machines
 * @param kept what the last terminate left
 * @param events the latest, oldest first
 */
@RecordBuilder
public record ClusterRecord(
        int version,
        String name,
        String id,
        String provider,
        boolean emulated,
        Submission configuration,
        @Nullable Submission attempted,
        State state,
        @Nullable Operation operation,
        boolean fleetStopped,
        Instant created,
        @Nullable Instant updated,
        Instant fleetChanged,
        Map<String, String> notes,
        Map<String, String> tokens,
        List<Venue> venues,
        List<String> kept,
        List<Event> events)
        implements ClusterRecordBuilder.With {
    /** It is raised with any change that an older build would misread or drop. */
    static final int VERSION = 1;

    /** What the last operation left. */
    public enum State {
        /** It is only defined. */
        CREATED,
        /** A start, stop or terminate has begun and not finished. */
        PARTIAL,
        RUNNING,
        STOPPED,
        TERMINATED;

        /** Whether anything of the cluster may exist, apart from what was kept. */
        public boolean exists() {
            return this != CREATED && this != TERMINATED;
        }
    }

    /** A step's beginning or end. {@code detail} is why it failed. */
    public record Event(Instant at, Operation.Kind operation, String step, Outcome outcome, String detail) {}

    /** How far a step has come. */
    public enum Outcome {
        BEGUN,
        DONE,
        FAILED
    }

    static ClusterRecord of(String name, String provider, boolean emulated, Submission configuration) {
        Instant now = Instant.now();
        return ClusterRecordBuilder.builder()
                .version(VERSION)
                .name(name)
                .id(newToken().substring(0, 12))
                .provider(provider)
                .emulated(emulated)
                .configuration(configuration)
                .state(State.CREATED)
                .created(now)
                .fleetChanged(now)
                .notes(Map.of())
                .tokens(Map.of())
                .venues(List.of())
                .kept(List.of())
                .events(List.of())
                .build();
    }

    static String newToken() {
        return UUID.randomUUID().toString().replace("-", "");
    }

    /** The configuration that the cloud may have things of. */
    Submission latest() {
        return attempted == null ? configuration : attempted;
    }
}
