package io.muster.cloud.azure;

import io.muster.core.cloud.Failure;
import io.muster.core.cloud.Failure.Kind;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Classes what Azure says has gone wrong. */
final class Errors {
    private static final Set<String> NO_ROOM = Set.of(
            "AllocationFailed",
            "ZonalAllocationFailed",
            "OverconstrainedAllocationRequest",
            "OverconstrainedZonalAllocationRequest",
            "SkuNotAvailable");

    private static final Set<String> PASSING = Set.of(
            "TooManyRequests",
            "RetryableError",
            "Conflict",
            "AnotherOperationInProgress",
            "StorageAccountOperationInProgress",
            "NicReservedForAnotherVm",
            // What has only just been made or removed takes a while to be known everywhere.
            "PrincipalNotFound",
            "RoleDefinitionDoesNotExist",
            "RoleDefinitionHasAssignments",
            "OperationPreempted",
            "InternalExecutionError",
            "InternalOperationError");

    /** Quota and throttling share the code OperationNotAllowed with much else. */
    private static final Pattern QUOTA = Pattern.compile("(?i)Cores quota|LowPriorityCores|^QuotaExceeded");

    private Errors() {}

    /** Whether an HTTP status says no more than "not now". */
    static boolean passes(int status) {
        return status == 408 || status == 429 || status >= 500;
    }

    /** From a refusal or a finished operation, with or without the wrapper {@code error}. */
    static Failure of(int status, JsonNode body) {
        JsonNode error = body.has("error") ? body.path("error") : body;
        Failure outer = of(
                error.path("code").asString("HTTP " + status),
                error.path("message").asString("Azure gave no reason."));
        return Stream.concat(
                        Stream.of(outer),
                        error.path("details")
                                .valueStream()
                                .map(detail -> of(
                                        detail.path("code").asString(""),
                                        detail.path("message").asString(""))))
                .filter(failure -> failure.kind() == Kind.CAPACITY || failure.kind() == Kind.QUOTA)
                .findFirst()
                .filter(_ -> status != 429)
                .orElse(passes(status) ? new Failure(Kind.TRANSIENT, outer.code(), outer.message()) : outer);
    }

    /** From the status {@code ProvisioningState/failed/CODE} of an instance view. */
    static Optional<Failure> inView(JsonNode view) {
        String failed = "ProvisioningState/failed/";
        return view.path("statuses")
                .valueStream()
                .filter(status -> status.path("code").asString("").startsWith(failed))
                .map(status -> of(
                        status.path("code").asString().substring(failed.length()),
                        status.path("message").asString("")))
                .findFirst();
    }

    private static Failure of(String code, String message) {
        Kind kind;
        if (NO_ROOM.contains(code)) {
            kind = Kind.CAPACITY;
        } else if (QUOTA.matcher(code + " " + message).find()) {
            kind = Kind.QUOTA;
        } else {
            kind = PASSING.contains(code) ? Kind.TRANSIENT : Kind.FATAL;
        }
        return new Failure(kind, code, message);
    }
}
