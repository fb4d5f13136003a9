package io.muster.cloud.azure;

import com.azure.core.http.HttpMethod;
import io.muster.cloud.CloudException;
import io.muster.core.cloud.AzureVenue;
import io.muster.core.cloud.Failure;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Any of Azure's resources by its id, which may have a query. Unlike the controller's calls these wait until Azure has
 * finished, and are repeated after a passing fault.
 */
final class Resources {
    /** The first whose key is in an id counts. */
    private static final List<Map.Entry<String, String>> VERSIONS = List.of(
            Map.entry("/microsoft.authorization/", "2022-04-01"),
            Map.entry("/microsoft.compute/disks", "2024-03-02"),
            Map.entry("/microsoft.compute/", Arm.VERSION),
            Map.entry("/microsoft.network/", "2024-05-01"),
            Map.entry("/microsoft.storage/", "2023-05-01"),
            Map.entry("/microsoft.managedidentity/", "2023-01-31"),
            Map.entry("/microsoft.keyvault/", "2023-07-01"),
            Map.entry("/resourcegroups/", "2021-04-01"),
            Map.entry("/subscriptions", "2022-12-01"));

    private static final Duration SECOND = Duration.ofSeconds(1);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

    /** With the pauses, over the three minutes for which Azure reserves the NIC of a VM that failed. */
    private static final int MOST_TRIES = 15;

    private static final int MOST_TRIES_UNANSWERED = 3;
    private static final Duration LONGEST_OPERATION = Duration.ofHours(1);

    private final Arm arm;
    private final Session session;
    private final Throttle writes;

    Resources(Arm arm, Session session) {
        this.arm = arm;
        this.session = session;
        writes = new Throttle("changes", 200, 600, session.clock());
    }

    /** Ids are whole, so no venue is needed. */
    static Resources at(Session session) {
        return new Resources(new Arm(new AzureVenue("", "", "", session.endpoints()), session), session);
    }

    Session session() {
        return session;
    }

    Optional<Resource> find(String id) {
        return patiently(() -> arm.find(url(id))).map(Resource::new);
    }

    /** None if their resource group has gone. */
    List<Resource> list(String id) {
        try {
            return patiently(() -> arm.list(url(id))).stream()
                    .map(Resource::new)
                    .toList();
        } catch (CloudException e) {
            if (e.failure().code().equals("ResourceGroupNotFound")) {
                return List.of();
            }
            throw e;
        }
    }

    void put(String id, JsonNode body) {
        var _ = change(HttpMethod.PUT, id, body);
    }

    void patch(String id, JsonNode body) {
        var _ = change(HttpMethod.PATCH, id, body);
    }

    JsonNode post(String id, @Nullable JsonNode body) {
        return change(HttpMethod.POST, id, body).json();
    }

    /** It may have gone already. */
    void delete(String id) {
        var _ = change(HttpMethod.DELETE, id, null);
    }

    /** Repeats a call while its failure is a passing one. An address that does not answer at all is soon given up. */
    static <T> T patiently(Supplier<T> call) {
        for (int tries = 1; ; tries++) {
            try {
                return call.get();
            } catch (CloudException e) {
                int most = e.failure().code().isEmpty() ? MOST_TRIES_UNANSWERED : MOST_TRIES;
                if (e.failure().kind() != Failure.Kind.TRANSIENT || tries >= most) {
                    throw e;
                }
                pause(Duration.ofMillis(Math.min(125L << tries, LONGEST_PAUSE.toMillis())));
            }
        }
    }

    static void pause(Duration length) {
        try {
            Thread.sleep(length);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new CloudException(Failure.Kind.FATAL, "", "The wait for Azure was interrupted.");
        }
    }

    private Reply change(HttpMethod method, String id, @Nullable JsonNode body) {
        return patiently(() -> {
            Reply reply = arm.call(method, url(id), body, writes);
            if (method != HttpMethod.DELETE || reply.status() != 404) {
                finish(new Operation(reply.accepted(), arm, session.clock()), id);
            }
            return reply;
        });
    }

    private void finish(Operation operation, String id) {
        for (Duration waited = Duration.ZERO; patiently(operation::running); waited = waited.plus(SECOND)) {
            if (waited.compareTo(LONGEST_OPERATION) > 0) {
                throw new CloudException(
                        Failure.Kind.FATAL, "", "Azure is still working on %s after an hour.".formatted(id));
            }
            pause(SECOND);
        }
        operation.failure().ifPresent(failure -> {
            throw new CloudException(failure);
        });
    }

    private String url(String id) {
        if (id.contains("api-version=")) {
            return session.endpoints().management() + id;
        }
        String version = VERSIONS.stream()
                .filter(entry -> id.toLowerCase(Locale.ROOT).contains(entry.getKey()))
                .findFirst()
                .orElseThrow()
                .getValue();
        return session.endpoints().management() + id + (id.contains("?") ? "&" : "?") + "api-version=" + version;
    }
}
