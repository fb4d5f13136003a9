package io.muster.cloud.azure;

import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpMethod;
import com.azure.core.http.HttpRequest;
import io.muster.cloud.CloudException;
import io.muster.core.cloud.AzureVenue;
import io.muster.core.cloud.Failure;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Calls to Azure Resource Manager: signed, paced and paged. */
final class Arm {
    static final String VERSION = "2025-04-01";

    private final AzureVenue venue;
    private final String management;
    private final Tokens tokens;
    private final Throttle lists;
    private final Throttle reads;

    /** The session's endpoints count, not the venue's. */
    Arm(AzureVenue venue, Session session) {
        this.venue = venue;
        management = session.endpoints().management();
        tokens = session.tokensFor(management);
        lists = new Throttle("listings", 900, 300, session.clock());
        reads = new Throttle("reads", 24_000, 8000, session.clock());
    }

    /** The URL of something of the resource group's in the compute API; {@code path} may have a query. */
    String inGroup(String path) {
        return url("/resourceGroups/" + venue.resourceGroup(), path);
    }

    String inSubscription(String path) {
        return url("", path);
    }

    /** Empty if there is no such thing. */
    Optional<JsonNode> find(String url) {
        Reply reply = read(url);
        return reply.status() == 404
                ? Optional.empty()
                : Optional.of(reply.accepted().json());
    }

    Reply read(String url) {
        return call(HttpMethod.GET, url, null, reads);
    }

    /** Every page's items; none if the owner of the list has gone. */
    List<JsonNode> list(String url) {
        var items = new ArrayList<JsonNode>();
        String next = url;
        while (!next.isEmpty()) {
            Reply reply = call(HttpMethod.GET, next, null, lists);
            if (next.equals(url)
                    && reply.status() == 404
                    && Errors.of(404, reply.json()).code().matches("(Parent)?(Resource)?NotFound")) {
                return List.of();
            }
            JsonNode page = reply.accepted().json();
            if (!page.path("value").isArray()) {
                throw new CloudException(Failure.Kind.TRANSIENT, "", "Azure's answer to a listing was no list.");
            }
            items.addAll(page.path("value").values());
            next = page.path("nextLink").asString("");
        }
        return items;
    }

    Reply call(HttpMethod method, String url, @Nullable JsonNode body, Throttle throttle) {
        throttle.admit();
        var request = new HttpRequest(method, atHome(url));
        if (body != null) {
            request.setHeader(HttpHeaderName.CONTENT_TYPE, "application/json").setBody(body.toString());
        }
        Reply reply = tokens.send(request);
        if (reply.status() == 429) {
            throttle.bar(reply.retryAfter());
        }
        return reply;
    }

    /** A link is followed on the venue's own endpoint, so the token goes nowhere else. */
    private String atHome(String url) {
        return URI.create(management).resolve("/")
                + url.replaceFirst("^\\w+://[^/]+/", "").replace(" ", "%20");
    }

    private String url(String scope, String path) {
        String version =
                path.contains("api-version=") ? "" : (path.contains("?") ? "&" : "?") + "api-version=" + VERSION;
        return "%s/subscriptions/%s%s/providers/Microsoft.Compute/%s%s"
                .formatted(management, venue.subscription(), scope, path, version);
    }
}
