package io.muster.app.aws;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * An EC2 and a price list on loopback, for what moto does not do: tokens, lag, partial launches, capacity, quotas and rate
 * limits. It needs only the JDK, so that {@code bench/elastic} can run it from source.
 */
public final class FakeEc2 implements AutoCloseable {
    final Catalogue catalogue = new Catalogue();

    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final Map<String, Rented> instances = new LinkedHashMap<>();
    private final Map<String, Call> tokens = new HashMap<>();
    private final Map<String, Integer> room = new HashMap<>();
    private final Map<String, Deque<Refusal>> refusals = new HashMap<>();
    private final List<Call> calls = new ArrayList<>();
    private final Bucket launches = new Bucket(5, 2);
    private final Bucket launched = new Bucket(1000, 2);
    private final Bucket terminations = new Bucket(100, 5);
    private final Bucket terminated = new Bucket(1000, 20);
    private final Bucket questions = new Bucket(100, 20);
    private BiConsumer<String, String> powerOn = (_, _) -> {};
    private Consumer<String> powerOff = _ -> {};
    private BiConsumer<Call, String> witness = (_, _) -> {};
    private int quota = Integer.MAX_VALUE;
    private int pageSize = 1000;
    private int throttled;
    private boolean lagging;
    private boolean losingReply;

    /** An instance, which a test may meddle with. */
    static final class Rented {
        final String id;
        final Call launch;
        volatile String state = "running";
        volatile String reason = "";
        volatile String status = "";
        volatile boolean listed;
        volatile boolean protectedFromTermination;

        private Rented(String id, Call launch, boolean listed) {
            this.id = id;
            this.launch = launch;
            this.listed = listed;
        }
    }

    private final class Bucket {
        private final int burst;
        private final int perSecond;
        private double level;
        private long filledAt = System.nanoTime();

        Bucket(int burst, int perSecond) {
            this.burst = burst;
            this.perSecond = perSecond;
            level = burst;
        }

        void require(int count) {
            long now = System.nanoTime();
            level = Math.min(burst, level + (now - filledAt) / 1e9 * perSecond);
            filledAt = now;
            if (level < count) {
                throttled++;
                throw new Refusal(503, "RequestLimitExceeded", "Request limit exceeded.");
            }
        }

        void take(int count) {
            require(count);
            level -= count;
        }
    }

    public FakeEc2() throws IOException {
        server.createContext("/", this::serve);
        server.start();
    }

    /**
     * Serves until its input ends; the types that are named have no capacity. It prints its URL, and then a line for each
     * launch and each throttled call: the time in seconds, the action, the type, the count and the error or {@code ok}.
     */
    public static void main(String[] types) throws IOException {
        try (var ec2 = new FakeEc2()) {
            List.of(types).forEach(type -> ec2.haveRoomFor(0, type));
            ec2.witness = (call, outcome) -> {
                if (call.action().equals("RunInstances") || outcome.equals("RequestLimitExceeded")) {
                    Instant now = Instant.now();
                    System.out.printf(
                            "%d.%09d,%s,%s,%s,%s%n",
                            now.getEpochSecond(),
                            now.getNano(),
                            call.action(),
                            call.get("InstanceType"),
                            call.get("MaxCount"),
                            outcome);
                }
            };
            System.out.println(ec2.url());
            System.in.readAllBytes();
        }
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /** {@code on} gets each new instance's id and user data, and {@code off} the id of each that is terminated. */
    public synchronized void onPower(BiConsumer<String, String> on, Consumer<String> off) {
        powerOn = on;
        powerOff = off;
    }

    synchronized void haveRoomFor(int count, String type) {
        room.put(type, count);
    }

    synchronized void limitAccountTo(int count) {
        quota = count;
    }

    synchronized void refuseOnce(String action, Refusal refusal) {
        refusals.computeIfAbsent(action, _ -> new ArrayDeque<>()).add(refusal);
    }

    /** The next launch works, and its caller is told that it failed. */
    synchronized void loseNextReply() {
        losingReply = true;
    }

    /** New instances are unknown to every other call until {@link #catchUp}. */
    synchronized void lag() {
        lagging = true;
    }

    synchronized void catchUp() {
        lagging = false;
        instances.values().forEach(instance -> instance.listed = true);
    }

    synchronized void pageBy(int count) {
        pageSize = count;
    }

    synchronized Rented instance(String id) {
        return instances.get(id);
    }

    /** The ids of those that are not terminated. */
    public synchronized List<String> live() {
        return instances.values().stream()
                .filter(instance -> !instance.state.equals("terminated"))
                .map(instance -> instance.id)
                .toList();
    }

    synchronized List<Call> calls(String action) {
        return calls.stream().filter(call -> call.action().equals(action)).toList();
    }

    /** How many calls broke a rate limit. */
    synchronized int throttled() {
        return throttled;
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private synchronized void serve(HttpExchange exchange) throws IOException {
        String request = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
        boolean prices = "AWSPriceListService.GetProducts"
                .equals(exchange.getRequestHeaders().getFirst("X-Amz-Target"));
        Call call = prices
                ? new Call(Map.of(
                        "Action",
                        "GetProducts",
                        "Query",
                        request,
                        "Signature",
                        exchange.getRequestHeaders().getFirst("Authorization")))
                : Call.parse(request);
        calls.add(call);
        int status = 200;
        String reply;
        try {
            Refusal planned =
                    refusals.getOrDefault(call.action(), new ArrayDeque<>()).poll();
            if (planned != null) {
                throw planned;
            }
            reply = prices
                    ? Catalogue.products(request)
                    : "<%1$sResponse>%2$s</%1$sResponse>".formatted(call.action(), answer(call));
            witness.accept(call, "ok");
        } catch (Refusal refusal) {
            witness.accept(call, refusal.code);
            status = refusal.status;
            reply = prices ? "{\"__type\":\"%s\"}".formatted(refusal.code) : refusal.xml();
        }
        try (exchange) {
            byte[] bytes = reply.getBytes(UTF_8);
            exchange.sendResponseHeaders(status, bytes.length);
            exchange.getResponseBody().write(bytes);
        }
    }

    private String answer(Call call) {
        if (call.action().matches("Describe.*|Get.*")) {
            questions.take(1);
        }
        return switch (call.action()) {
            case "RunInstances" -> run(call);
            case "TerminateInstances" -> terminate(call);
            case "DescribeInstances" -> list(call);
            case "DescribeInstanceStatus" ->
                Catalogue.items(
                        "instanceStatusSet",
                        named(call, 100).stream()
                                .map(instance ->
                                        "<instanceId>%s</instanceId>%s".formatted(instance.id, instance.status))
                                .toList());
            case "GetConsoleOutput" ->
                "<output>%s</output>"
                        .formatted(Base64.getEncoder()
                                .encodeToString(("console of " + call.get("InstanceId")).getBytes(UTF_8)));
            case "DescribeInstanceTypes" -> Catalogue.types(call);
            case "DescribeImages" -> catalogue.images(call);
            case "DescribeSubnets" -> Catalogue.subnets(call);
            case "DescribeSpotPriceHistory" -> Catalogue.spotPrices();
            default -> throw new Refusal(400, "InvalidAction", call.action());
        };
    }

    private String run(Call call) {
        launches.take(1);
        Call first = tokens.get(call.get("ClientToken"));
        if (first == null) {
            launched.require(call.number("MaxCount"));
            int count = granted(call);
            launched.take(count);
            room.computeIfPresent(call.get("InstanceType"), (_, left) -> left - count);
            tokens.put(call.get("ClientToken"), call);
            for (int index = 0; index < count; index++) {
                String id = "i-%017x".formatted(instances.size() + 1);
                instances.put(id, new Rented(id, call, !lagging));
                powerOn.accept(id, new String(Base64.getDecoder().decode(call.get("UserData")), UTF_8));
            }
        } else if (!first.equals(call)) {
            throw new Refusal(
                    400, "IdempotentParameterMismatch", "Arguments on this idempotent request are inconsistent.");
        }
        if (losingReply) {
            losingReply = false;
            throw new Refusal(500, "InternalError", "An internal error has occurred");
        }
        return Catalogue.items(
                "instancesSet",
                instances.values().stream()
                        .filter(instance -> instance.launch.get("ClientToken").equals(call.get("ClientToken")))
                        .map(instance -> "<instanceId>%s</instanceId>".formatted(instance.id))
                        .toList());
    }

    private int granted(Call call) {
        String type = call.get("InstanceType");
        int allowed = quota - live().size();
        int free = room.getOrDefault(type, Integer.MAX_VALUE);
        if (allowed < call.number("MinCount")) {
            throw new Refusal(
                    400,
                    "VcpuLimitExceeded",
                    "You have requested more vCPU capacity than your current vCPU limit allows.");
        }
        if (free < call.number("MinCount")) {
            throw new Refusal(
                    500,
                    "InsufficientInstanceCapacity",
                    "We currently do not have sufficient %s capacity.".formatted(type));
        }
        return Math.min(call.number("MaxCount"), Math.min(allowed, free));
    }

    private String terminate(Call call) {
        terminations.take(1);
        List<Rented> doomed = named(call, 1000);
        for (Rented instance : doomed) {
            if (instance.protectedFromTermination) {
                throw new Refusal(
                        400,
                        "OperationNotPermitted",
                        "The instance '%s' may not be terminated.".formatted(instance.id));
            }
        }
        terminated.take(doomed.size());
        for (Rented instance : doomed) {
            instance.state = "terminated";
            instance.reason = "Client.UserInitiatedShutdown";
            powerOff.accept(instance.id);
        }
        return "";
    }

    private List<Rented> named(Call call, int most) {
        List<String> ids = call.list("InstanceId.%d");
        if (ids.isEmpty() || ids.size() > most) {
            throw new Refusal(400, "InvalidParameterCombination", ids.size() + " instances were named");
        }
        for (String id : ids) {
            if (!instances.containsKey(id) || !instances.get(id).listed) {
                throw new Refusal(
                        400, "InvalidInstanceID.NotFound", "The instance ID '%s' does not exist".formatted(id));
            }
        }
        return ids.stream().map(instances::get).toList();
    }

    private String list(Call call) {
        Map<String, String> filters = call.filters();
        List<Rented> all = instances.values().stream()
                .filter(instance -> instance.listed)
                .filter(instance -> filters.entrySet().stream()
                        .allMatch(filter -> filter.getValue()
                                .equals(instance.launch
                                        .tagsOf("instance")
                                        .get(filter.getKey().replace("tag:", "")))))
                .toList();
        int from = call.get("NextToken").isEmpty() ? 0 : call.number("NextToken");
        int to = Math.min(all.size(), from + Math.min(pageSize, call.number("MaxResults")));
        String page = Catalogue.items(
                "instancesSet", all.subList(from, to).stream().map(FakeEc2::xml).toList());
        return Catalogue.items("reservationSet", List.of(page))
                + (to < all.size() ? "<nextToken>" + to + "</nextToken>" : "");
    }

    private static String xml(Rented instance) {
        return """
                <instanceId>%s</instanceId><instanceState><name>%s</name></instanceState><instanceType>%s</instanceType>
                <placement><availabilityZone>%s</availabilityZone></placement><privateIpAddress>127.0.0.1</privateIpAddress>
                <tagSet><item><key>muster-launch</key><value>%s</value></item></tagSet>
                <stateReason><code>%s</code><message>%6$s: as it says</message></stateReason>""".formatted(
                        instance.id,
                        instance.state,
                        instance.launch.get("InstanceType"),
                        Catalogue.zoneOf(instance.launch),
                        instance.launch.tagsOf("instance").get("muster-launch"),
                        instance.reason);
    }
}
