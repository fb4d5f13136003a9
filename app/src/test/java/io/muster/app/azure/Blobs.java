package io.muster.app.azure;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** The fake's blob service, under {@code /blob/ACCOUNT/CONTAINER}. It honours only the links that it has signed. */
final class Blobs {
    private final Map<String, JsonNode> signed = new ConcurrentHashMap<>();
    private final Map<String, byte[]> contents = new ConcurrentHashMap<>();
    private final Map<String, byte[]> blocks = new ConcurrentHashMap<>();

    Response sign(JsonNode request) {
        String signature = UUID.randomUUID().toString();
        signed.put(signature, request);
        return Response.of(200, Map.of("serviceSasToken", "sv=2015-04-05&se=2100-01-01T00%3A00Z&sig=" + signature));
    }

    void removeAccount(String name) {
        contents.keySet().removeIf(path -> path.startsWith("/blob/" + name + "/"));
    }

    void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            String path = exchange.getRequestURI().getPath();
            Map<String, String> query = Arrays.stream(
                            String.valueOf(exchange.getRequestURI().getQuery()).split("&"))
                    .collect(Collectors.toMap(
                            pair -> pair.replaceFirst("=.*", ""), pair -> pair.replaceFirst(".*?=", "")));
            boolean reading = exchange.getRequestMethod().equals("GET");
            byte[] body = exchange.getRequestBody().readAllBytes();
            JsonNode link = signed.get(query.getOrDefault("sig", ""));
            byte[] content = contents.get(path);
            if (link == null
                    || !link.path("signedPermission").asString().contains(reading ? "r" : "w")
                    || !(path + "/")
                            .startsWith(link.path("canonicalizedResource").asString() + "/")) {
                exchange.sendResponseHeaders(403, -1);
            } else if (!reading) {
                exchange.sendResponseHeaders(put(exchange, path, query, body), -1);
            } else if (content == null) {
                exchange.sendResponseHeaders(404, -1);
            } else {
                exchange.sendResponseHeaders(200, content.length == 0 ? -1 : content.length);
                exchange.getResponseBody().write(content);
            }
        }
    }

    private int put(HttpExchange exchange, String path, Map<String, String> query, byte[] body) {
        if (!exchange.getRequestHeaders().containsKey("Content-Length")) {
            return 411;
        }
        switch (query.getOrDefault("comp", "")) {
            case "block" -> blocks.put(path + query.get("blockid"), body);
            case "blocklist" -> {
                var whole = new ByteArrayOutputStream();
                Pattern.compile("<Latest>(.*?)</Latest>")
                        .matcher(new String(body, UTF_8))
                        .results()
                        .forEach(block -> whole.writeBytes(blocks.remove(path + block.group(1))));
                contents.put(path, whole.toByteArray());
            }
            default -> {
                if (!"BlockBlob".equals(exchange.getRequestHeaders().getFirst("x-ms-blob-type"))) {
                    return 400;
                }
                contents.put(path, body);
            }
        }
        return 201;
    }
}
