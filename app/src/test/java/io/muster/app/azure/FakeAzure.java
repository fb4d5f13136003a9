package io.muster.app.azure;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.muster.core.cloud.AzureVenue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Azure's login, metadata service, price list, blobs and Resource Manager on one loopback port, with small pages. */
final class FakeAzure implements AutoCloseable {
    static final String ID = "11111111-2222-3333-4444-555555555555";
    static final String SUBSCRIPTION = "/subscriptions/" + ID + "/providers/Microsoft.Compute/";

    /** The first switches off every other link of the chain of credentials. */
    static final Map<String, String> PRINCIPAL = Map.of(
            "AZURE_TOKEN_CREDENTIALS", "EnvironmentCredential",
            "AZURE_TENANT_ID", "tenant",
            "AZURE_CLIENT_ID", "client",
            "AZURE_CLIENT_SECRET", "testing");

    private static final int PAGE = 3;

    /** The id of the one resource group that can hold machines. */
    final String group;

    final Compute compute;
    final Inventory inventory;

    /** Each as its method and its path and query, less the group's or the subscription's prefix. */
    final List<String> calls = new CopyOnWriteArrayList<>();

    private final HttpServer server;
    private final List<Fault> faults = new ArrayList<>();
    private final Blobs blobs = new Blobs();

    /** Each with the identity whose roles limit it; empty for one that may do anything. */
    private final Map<String, String> tokens = new HashMap<>();

    private boolean settlesAtOnce;

    private record Fault(String call, Function<Supplier<Response>, Response> instead) {}

    /** With the resource group "hpc", and "net/nodes" in it. */
    FakeAzure() {
        this("hpc");
        addSubnet("hpc/net/nodes");
    }

    /** With no resource group yet. */
    FakeAzure(String groupName) {
        group = Inventory.SUBSCRIPTION + "/resourceGroups/" + groupName;
        compute = new Compute(group + "/providers/Microsoft.Compute/");
        try {
            server = HttpServer.create(
                    new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 100, "/", this::serve);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        inventory = new Inventory(compute, url() + "/blob");
        server.createContext("/blob/", blobs::serve);
        server.start();
    }

    /** Adds {@code group/network/subnet}, and gives its id. */
    synchronized String addSubnet(String name) {
        String id = new AzureVenue(ID, "", "", AzureVenue.Endpoints.PUBLIC).subnetId(name);
        inventory.add(id.replaceFirst("/providers/.*", ""));
        inventory.add(id);
        return id;
    }

    /** Adds {@code PROVIDER/TYPE/NAME} to the resource group, and gives its id. */
    synchronized String add(String name) {
        return inventory.add(group + "/providers/" + name).path("id").asString();
    }

    /** The variables that send all calls here. */
    Map<String, String> environment() {
        var variables = new HashMap<>(PRINCIPAL);
        Stream.of("LOGIN_ENDPOINT", "RESOURCE_MANAGER_ENDPOINT", "PRICES_ENDPOINT", "METADATA_ENDPOINT")
                .forEach(name -> variables.put("AZURE_" + name, url()));
        return variables;
    }

    /** The ids of all that exists, with a machine's own parts by name. */
    synchronized List<String> everything() {
        return Stream.concat(inventory.all.keySet().stream(), resources().stream())
                .toList();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /** A group's {@code azure} key, with more keys in flow style. */
    String settings(String more) {
        return "azure: {subscription: %s, resourceGroup: HPC, region: Japan East, subnet: net/nodes, endpoints: {login: '%2$s', management: '%2$s/', prices: '%2$s', metadata: '%2$s'}, %3$s}"
                .formatted(ID, url(), more);
    }

    /** Changes the state between two calls. */
    synchronized void change(Consumer<Compute> change) {
        change.accept(compute);
    }

    synchronized void settle() {
        compute.settle();
    }

    synchronized void settleAtOnce() {
        settlesAtOnce = true;
    }

    synchronized void expireTokens() {
        tokens.clear();
    }

    /** Answers so to the next call that matches. */
    synchronized void refuse(String call, Response response) {
        faults.add(new Fault(call, _ -> response));
    }

    /** Likewise, once so many have passed. */
    synchronized void refuseAfter(int passing, String call, Response response) {
        faults.addAll(Collections.nCopies(passing, new Fault(call, Supplier::get)));
        refuse(call, response);
    }

    synchronized void loseReplyTo(String call) {
        faults.add(new Fault(call, work -> {
            work.get();
            return Response.DROPPED;
        }));
    }

    /** All that would be on the bill. */
    synchronized List<String> resources() {
        return Stream.of(compute.vms.keySet(), compute.sets.keySet(), compute.parts)
                .flatMap(names -> names.stream())
                .toList();
    }

    long count(String call) {
        return calls.stream().filter(each -> each.matches(call)).count();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private synchronized void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            URI uri = exchange.getRequestURI();
            String path = uri.getPath()
                    .replace(group + "/providers/Microsoft.Compute/", "G/")
                    .replace(SUBSCRIPTION, "S/");
            String call =
                    exchange.getRequestMethod() + " " + path + (uri.getQuery() == null ? "" : "?" + uri.getQuery());
            String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            calls.add(call);
            Supplier<Response> work = () -> answer(exchange, path, body);
            Fault fault = faults.stream()
                    .filter(each -> call.matches(each.call()))
                    .findFirst()
                    .orElse(null);
            faults.remove(fault);
            Response response = fault == null ? work.get() : fault.instead().apply(work);
            if (settlesAtOnce) {
                compute.settle();
            }
            if (response.status() != 0) {
                response.headers()
                        .forEach((name, value) ->
                                exchange.getResponseHeaders().add(name, value.startsWith("/") ? url() + value : value));
                byte[] bytes = response.body().getBytes(UTF_8);
                exchange.getResponseHeaders().add("Content-Type", "application/json");
                exchange.getResponseHeaders().add("Connection", "close");
                exchange.sendResponseHeaders(response.status(), bytes.length == 0 ? -1 : bytes.length);
                exchange.getResponseBody().write(bytes);
            }
        }
    }

    private Response answer(HttpExchange exchange, String path, String body) {
        URI uri = exchange.getRequestURI();
        return switch (path) {
            case "/tenant/oauth2/v2.0/token" ->
                body.contains("client_secret=testing") && body.contains(".default")
                        ? Response.of(
                                200, Map.of("token_type", "Bearer", "expires_in", 3599, "access_token", newToken("")))
                        : Response.of(
                                401,
                                Map.of(
                                        "error",
                                        "invalid_client",
                                        "error_description",
                                        "AADSTS7000215: Invalid client secret provided."));
            case "/metadata/identity/oauth2/token" ->
                "true".equals(exchange.getRequestHeaders().getFirst("Metadata"))
                        ? Response.of(
                                200,
                                Map.of(
                                        "token_type",
                                        "Bearer",
                                        "expires_on",
                                        String.valueOf(Instant.now().getEpochSecond() + 3599),
                                        "access_token",
                                        newToken(headIdentity())))
                        : Response.error(400, "invalid_request", "Required metadata header not specified");
            case "/api/retail/prices" -> page(uri, Catalogue.prices(uri.getQuery()).stream(), "Items", "NextPageLink");
            case "/console" -> new Response(200, "cloud-init: no space left", Map.of());
            default -> {
                String identity =
                        tokens.get(String.valueOf(exchange.getRequestHeaders().getFirst("Authorization"))
                                .replace("Bearer ", ""));
                if (identity == null) {
                    yield Response.error(401, "ExpiredAuthenticationToken", "The access token has expired.");
                }
                if (!String.valueOf(uri.getQuery()).contains("api-version=")) {
                    yield Response.error(400, "MissingApiVersionParameter", "api-version is required.");
                }
                String method = exchange.getRequestMethod();
                JsonNode json = JsonMapper.shared().readTree(body);
                yield forbidden(identity, method, uri.getPath(), json)
                        .or(() -> inventory.missingGroup(uri.getPath()))
                        .or(() -> inventory.danglingIn(json))
                        .orElseGet(() -> path.matches("S/.*|G/virtualMachine.*")
                                ? manage(method, List.of(path.split("/")), uri, json)
                                : keep(method, uri, json));
            }
        };
    }

    /** A call needs its own action, and the right to use each thing that its body names. */
    private Optional<Response> forbidden(String identity, String method, String path, JsonNode body) {
        if (identity.isEmpty()) {
            return Optional.empty();
        }
        var needed = new HashMap<String, String>();
        needed.put(
                path,
                Inventory.typeOf(path)
                        + Map.of("GET", "/read", "POST", "/action", "DELETE", "/delete")
                                .getOrDefault(method, "/write"));
        Inventory.references(body)
                .forEach(id -> needed.put(
                        id, Inventory.typeOf(id) + (id.contains("/subnets/") ? "/join/action" : "/assign/action")));
        return needed.entrySet().stream()
                .filter(need -> !inventory.allows(identity, need.getValue(), need.getKey()))
                .findFirst()
                .map(need -> Response.error(403, "AuthorizationFailed", "No right to " + need));
    }

    /** Whoever asks the metadata service is taken for the head, if there is one. */
    private String headIdentity() {
        return compute.singles()
                .filter(vm -> vm.name.endsWith("-head"))
                .flatMap(vm -> vm.body.at("/identity/userAssignedIdentities").propertyNames().stream())
                .findFirst()
                .orElse("");
    }

    private Response keep(String method, URI uri, JsonNode body) {
        String path = uri.getPath();
        if (path.equals("/subscriptions")) {
            return page(uri, Stream.<JsonNode>of(Response.json(Map.of("subscriptionId", ID, "state", "Enabled"))));
        }
        if (path.startsWith("/secrets/")) {
            return Response.of(200, Map.of("value", "the secret " + path.substring("/secrets/".length())));
        }
        return switch (method) {
            case "GET" ->
                Inventory.isListing(path) ? page(uri, inventory.list(path, uri.getQuery())) : inventory.get(path);
            case "PUT" -> inventory.put(path, (ObjectNode) body);
            case "PATCH" -> inventory.patch(path, (ObjectNode) body);
            case "DELETE" -> {
                blobs.removeAccount(path.substring(path.lastIndexOf('/') + 1));
                yield inventory.delete(path);
            }
            default -> blobs.sign(body);
        };
    }

    private Response manage(String method, List<String> path, URI uri, JsonNode body) {
        var shape = new ArrayList<>(path);
        String name = path.size() > 2 ? shape.set(2, "*") : "";
        if (path.size() > 4) {
            shape.set(4, "*");
        }
        if (path.get(1).equals("virtualMachineScaleSets")
                && !name.isEmpty()
                && !method.equals("PUT")
                && !compute.sets.containsKey(name)) {
            return Response.error(
                    404, path.size() > 3 ? "ParentResourceNotFound" : "ResourceNotFound", "No such scale set.");
        }
        boolean view = uri.getQuery().contains("$expand=instanceView");
        return switch (method + " " + String.join("/", shape)) {
            case "GET S/skus" ->
                page(uri, Catalogue.SKUS.stream().filter(_ -> uri.getQuery().contains("location eq 'japaneast'")));
            case "GET S/locations/*/usages" -> page(uri, compute.usages());
            case "GET S/locations/*/operations/*" -> compute.operation(Integer.parseInt(path.get(4)));
            case "GET S/virtualMachines" -> page(uri, compute.singles().map(Vm::statusOnly));
            case "GET G/virtualMachines" -> page(uri, compute.singles().map(vm -> vm.shown(false)));
            case "GET G/virtualMachines/*" ->
                compute.vms.containsKey(name)
                        ? Response.of(200, compute.vms.get(name).shown(view))
                        : Response.error(404, "ResourceNotFound", "No such VM.");
            case "PUT G/virtualMachines/*" -> compute.putVm(name, body);
            case "PATCH G/virtualMachines/*" -> compute.patchVm(compute.vms.get(name), body);
            case "POST G/virtualMachines/*/deallocate" -> compute.deallocate(compute.vms.get(name));
            case "POST G/virtualMachines/*/start" -> compute.start(compute.vms.get(name));
            case "GET G/virtualMachineScaleSets/*/networkInterfaces" -> page(uri, Stream.empty());
            case "DELETE G/virtualMachines/*" -> compute.deleteVm(name);
            case "POST G/virtualMachines/*/retrieveBootDiagnosticsData",
                    "POST G/virtualMachineScaleSets/*/virtualMachines/*/retrieveBootDiagnosticsData" ->
                Response.of(200, Map.of("serialConsoleLogBlobUri", url() + "/console"));
            case "GET G/virtualMachineScaleSets" -> page(uri, compute.sets.values().stream());
            case "GET G/virtualMachineScaleSets/*" -> Response.of(200, compute.sets.get(name));
            case "GET G/virtualMachineScaleSets/*/instanceView" -> compute.viewOfSet(name);
            case "GET G/virtualMachineScaleSets/*/virtualMachines" ->
                page(uri, compute.members(name).stream().map(vm -> vm.shown(view)));
            case "PUT G/virtualMachineScaleSets/*" -> compute.putSet(name, (ObjectNode) body);
            case "POST G/virtualMachineScaleSets/*/delete" -> compute.deleteMembers(name, body);
            case "DELETE G/virtualMachineScaleSets/*" -> compute.deleteSet(name);
            default -> Response.error(404, "ResourceGroupNotFound", "The resource group could not be found.");
        };
    }

    private Response page(URI uri, Stream<? extends JsonNode> items) {
        return page(uri, items, "value", "nextLink");
    }

    private Response page(URI uri, Stream<? extends JsonNode> items, String itemsKey, String nextKey) {
        String[] parts = uri.toString().split("&skip=");
        int skip = parts.length == 1 ? 0 : Integer.parseInt(parts[1]);
        List<? extends JsonNode> rest = items.skip(skip).toList();
        var page = new HashMap<String, Object>();
        page.put(itemsKey, rest.subList(0, Math.min(PAGE, rest.size())));
        page.put(nextKey, rest.size() > PAGE ? url() + parts[0] + "&skip=" + (skip + PAGE) : null);
        return Response.of(200, page);
    }

    private String newToken(String identity) {
        String token = UUID.randomUUID().toString();
        tokens.put(token, identity);
        return token;
    }
}
