package io.muster.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.muster.controller.store.Seats;
import io.muster.core.api.Layout;
import io.muster.core.api.PortalSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The portal's port on a controller that stands by. It sends every visitor to the leader, and serves nothing else. */
final class Signpost {
    private static final int TEMPORARY_REDIRECT = 307;
    private static final int UNAVAILABLE = 503;

    private Signpost() {}

    static AutoCloseable open(Home home, Ports ports, Seats.Seat own, Supplier<List<Seats.Seen>> seats)
            throws IOException {
        Layout layout = home.runningLayout();
        var standby = new Standby(home);
        PortalSettings portal = standby.own(layout.settings().portal());
        var address = new InetSocketAddress(InetAddress.ofLiteral(portal.listen()), ports.first());
        HttpServer server;
        if (address.getAddress().isLoopbackAddress()) {
            server = HttpServer.create(address, 0);
        } else {
            var tls = new HttpsConfigurator(
                    new HomeAddress(home, ports, standby.own(layout.joining()), () -> portal).tls());
            HttpsServer secure = HttpsServer.create(address, 0);
            secure.setHttpsConfigurator(tls);
            server = secure;
        }
        server.setExecutor(Thread::startVirtualThread);
        server.createContext("/", exchange -> answer(exchange, own, seats.get()));
        server.start();
        return () -> server.stop(0);
    }

    /** Behind one address for all controllers it only says that it is unavailable, which tells a balancer where to go. */
    private static void answer(HttpExchange exchange, Seats.Seat own, List<Seats.Seen> seats) throws IOException {
        Optional<Seats.Seat> leader = seats.stream()
                .filter(seen -> seen.leading() && seen.up())
                .map(Seats.Seen::seat)
                .findFirst();
        try (exchange) {
            exchange.getResponseHeaders().set("Cache-Control", "no-store");
            if (leader.isPresent() && !leader.get().portal().equals(own.portal())) {
                URI asked = exchange.getRequestURI();
                String query = asked.getRawQuery() == null ? "" : "?" + asked.getRawQuery();
                exchange.getResponseHeaders().set("Location", leader.get().portal() + asked.getRawPath() + query);
                exchange.sendResponseHeaders(TEMPORARY_REDIRECT, -1);
                return;
            }
            byte[] text = leader.map(seat -> "This controller stands by. The portal is on %s.\n".formatted(seat.host()))
                    .orElse("Another controller is taking over. Try again in a few seconds.\n")
                    .getBytes(UTF_8);
            boolean head = exchange.getRequestMethod().equals("HEAD");
            exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
            exchange.getResponseHeaders().set("Retry-After", "2");
            exchange.sendResponseHeaders(UNAVAILABLE, head ? -1 : text.length);
            exchange.getResponseBody().write(head ? new byte[0] : text);
        }
    }
}
