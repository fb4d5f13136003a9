package io.muster.app.aws;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Stands before moto, and adds what that lacks of EC2: placement groups, and a type that there is no room for. */
final class MotoFront implements AutoCloseable {
    static final String SOLD_OUT = "t3.small";

    /** The tags of each, by its name. */
    final Map<String, Map<String, String>> placementGroups = new ConcurrentHashMap<>();

    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final String moto;

    private record Reply(int status, String body) {}

    MotoFront(String moto) throws IOException {
        this.moto = moto;
        server.createContext("/", this::serve);
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
        client.close();
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            Reply reply = Optional.of(body)
                    .filter(form -> form.startsWith("Action="))
                    .flatMap(form -> answer(Call.parse(form)))
                    .orElseGet(() -> forward(exchange, body));
            byte[] bytes = reply.body().getBytes(UTF_8);
            exchange.sendResponseHeaders(reply.status(), bytes.length == 0 ? -1 : bytes.length);
            exchange.getResponseBody().write(bytes);
        }
    }

    private Optional<Reply> answer(Call call) {
        String name = call.get("GroupName");
        return switch (call.action()) {
            case "RunInstances" ->
                call.get("InstanceType").equals(SOLD_OUT) ? refusal("Unsupported") : Optional.empty();
            case "CreatePlacementGroup" ->
                placementGroups.putIfAbsent(name, call.tagsOf("placement-group")) == null
                        ? result("")
                        : refusal("InvalidPlacementGroup.Duplicate");
            case "DeletePlacementGroup" ->
                placementGroups.remove(name) == null ? refusal("InvalidPlacementGroup.Unknown") : result("");
            case "DescribePlacementGroups" ->
                result(placementGroups.entrySet().stream()
                        .filter(group -> call.filters().entrySet().stream()
                                .allMatch(filter -> filter.getValue()
                                        .equals(group.getValue()
                                                .get(filter.getKey().replace("tag:", "")))))
                        .map(group -> "<item><groupName>%s</groupName></item>".formatted(group.getKey()))
                        .collect(Collectors.joining("", "<placementGroupSet>", "</placementGroupSet>")));
            default -> Optional.empty();
        };
    }

    private static Optional<Reply> result(String content) {
        return Optional.of(new Reply(200, "<Response>%s</Response>".formatted(content)));
    }

    private static Optional<Reply> refusal(String code) {
        return Optional.of(new Reply(400, new Refusal(400, code, code).xml()));
    }

    private Reply forward(HttpExchange exchange, String body) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(moto + exchange.getRequestURI()))
                .method(exchange.getRequestMethod(), HttpRequest.BodyPublishers.ofString(body));
        exchange.getRequestHeaders().forEach((name, values) -> {
            if (name.matches("(?i)authorization|content-type|x-amz.*")) {
                request.header(name, values.getFirst());
            }
        });
        HttpResponse<String> response = client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
        return new Reply(response.statusCode(), response.body());
    }
}
