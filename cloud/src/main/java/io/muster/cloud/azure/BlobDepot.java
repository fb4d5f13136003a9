package io.muster.cloud.azure;

import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpMethod;
import com.azure.core.http.HttpRequest;
import io.muster.cloud.CloudException;
import io.muster.cloud.head.Depot;
import io.muster.core.cloud.AzureVenue.Endpoints;
import io.muster.core.cloud.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * A depot in a storage account of the cluster's own. Resource Manager signs its links, so whoever may manage the account
 * can use it at once: a role on its data would take minutes to be in force.
 */
public final class BlobDepot implements Depot {
    private static final String CONTAINER = "muster";
    private static final int BLOCK = 4 << 20;
    private static final Duration LINKS_LAST = Duration.ofHours(6);
    private static final Map<String, String> WRITING = Map.of("x-ms-blob-type", "BlockBlob");

    private final Session session;
    private final Resources resources;
    private final String account;
    private final String container;
    private String signature = "";
    private Instant renewal = Instant.EPOCH;

    private BlobDepot(Session session, Resources resources, String account, String container) {
        this.session = session;
        this.resources = resources;
        this.account = account;
        this.container = container;
    }

    /** From an {@link #address}. */
    public static Depot at(String address, Map<String, String> environment) {
        String[] words = address.strip().split(" ", -1);
        Session session = Session.open(
                new Endpoints(words[2], words[3], Endpoints.PUBLIC.prices(), words[4]),
                environment,
                InstantSource.system());
        return new BlobDepot(session, Resources.at(session), words[0], words[1]);
    }

    static Depot of(Estate estate) {
        String endpoint = estate.resources()
                .find(account(estate))
                .orElseThrow(
                        () -> Estate.mistake("The cluster's storage account %s is missing. Start the cluster again."
                                .formatted(account(estate))))
                .property("primaryEndpoints/blob");
        return new BlobDepot(estate.resources().session(), estate.resources(), account(estate), endpoint + CONTAINER);
    }

    /** Its name must be unique in all of Azure. */
    static String account(Estate estate) {
        return estate.all(Estate.ACCOUNTS) + "/muster"
                + estate.notebook().owner().id();
    }

    static void make(Estate estate) {
        ObjectNode body = estate.body().put("kind", "StorageV2");
        body.putObject("sku").put("name", "Standard_LRS");
        body.putObject("properties")
                .put("allowBlobPublicAccess", false)
                .put("allowSharedKeyAccess", true)
                .put("supportsHttpsTrafficOnly", true)
                .put("minimumTlsVersion", "TLS1_2");
        estate.resources().put(account(estate), body);
        estate.resources()
                .put(
                        account(estate) + "/blobServices/default/containers/" + CONTAINER,
                        JsonNodeFactory.instance.objectNode());
    }

    @Override
    public String address() {
        Endpoints endpoints = session.endpoints();
        return String.join(" ", account, container, endpoints.login(), endpoints.management(), endpoints.metadata());
    }

    @Override
    public void put(String name, byte[] content) {
        HttpRequest request = new HttpRequest(HttpMethod.PUT, url(name)).setBody(content);
        WRITING.forEach((header, value) -> request.setHeader(HttpHeaderName.fromString(header), value));
        var _ = send(request);
    }

    /** In blocks, so that a slow line does not run into the time limit of a call, and a fault repeats little. */
    @Override
    public void put(String name, Path file) throws IOException {
        var list = new StringBuilder("<?xml version=\"1.0\" encoding=\"utf-8\"?><BlockList>");
        try (InputStream in = Files.newInputStream(file)) {
            for (int number = 0; in.available() > 0; number++) {
                // Eight digits are valid base64, which an id must be.
                String id = "%08d".formatted(number);
                var _ = send(new HttpRequest(HttpMethod.PUT, url(name) + "&comp=block&blockid=" + id)
                        .setBody(in.readNBytes(BLOCK)));
                list.append("<Latest>").append(id).append("</Latest>");
            }
        }
        var _ = send(new HttpRequest(HttpMethod.PUT, url(name) + "&comp=blocklist").setBody(list + "</BlockList>"));
    }

    @Override
    public Optional<byte[]> get(String name) {
        Reply reply = send(new HttpRequest(HttpMethod.GET, url(name)));
        return reply.status() == 404
                ? Optional.empty()
                : Optional.of(reply.body().toBytes());
    }

    @Override
    public Link download(String name) {
        return new Link(container + "/" + name + "?" + sign("/" + name, "r"), Map.of());
    }

    @Override
    public Link upload(String name) {
        return new Link(container + "/" + name + "?" + sign("/" + name, "cw"), WRITING);
    }

    /** Only a read may find nothing. */
    private Reply send(HttpRequest request) {
        return Resources.patiently(() -> {
            Reply reply = Reply.to(request, session.http());
            if (reply.status() >= 300 && (reply.status() != 404 || request.getHttpMethod() != HttpMethod.GET)) {
                throw new CloudException(
                        Errors.passes(reply.status()) ? Failure.Kind.TRANSIENT : Failure.Kind.FATAL,
                        reply.header("x-ms-error-code").orElse("HTTP " + reply.status()),
                        "The storage account at %s refused a %s.".formatted(container, request.getHttpMethod()));
            }
            return reply;
        });
    }

    private synchronized String url(String name) {
        Instant now = session.clock().instant();
        if (now.isAfter(renewal)) {
            signature = sign("", "rcw");
            renewal = now.plus(LINKS_LAST.dividedBy(6));
        }
        return container + "/" + name + "?" + signature;
    }

    /** For one object, or with an empty path for all. */
    private String sign(String path, String permissions) {
        ObjectNode request = JsonNodeFactory.instance
                .objectNode()
                .put(
                        "canonicalizedResource",
                        "/blob%s/%s%s".formatted(account.substring(account.lastIndexOf('/')), CONTAINER, path))
                .put("signedResource", path.isEmpty() ? "c" : "b")
                .put("signedPermission", permissions)
                .put("signedProtocol", "https")
                .put(
                        "signedExpiry",
                        session.clock()
                                .instant()
                                .plus(LINKS_LAST)
                                .truncatedTo(ChronoUnit.SECONDS)
                                .toString());
        return resources
                .post(account + "/ListServiceSas", request)
                .path("serviceSasToken")
                .asString("");
    }
}
