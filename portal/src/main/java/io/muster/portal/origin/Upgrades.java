package io.muster.portal.origin;

import io.javalin.config.JavalinConfig;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.util.EnumSet;
import org.jspecify.annotations.Nullable;

/** Makes a WebSocket's handshake pass the gate like any request. Javalin would route it apart, by one of its headers. */
public final class Upgrades {
    private Upgrades() {}

    public static void routeAsRequests(JavalinConfig config) {
        Filter hiding =
                (request, response, chain) -> chain.doFilter(new Hiding((HttpServletRequest) request), response);
        config.jetty.modifyServletContextHandler(
                context -> context.addFilter(hiding, "/*", EnumSet.of(DispatcherType.REQUEST)));
    }

    /** {@code getHeaders} still has it. */
    private static final class Hiding extends HttpServletRequestWrapper {
        Hiding(HttpServletRequest request) {
            super(request);
        }

        @Override
        public @Nullable String getHeader(String name) {
            return name.equalsIgnoreCase("Sec-WebSocket-Version") ? null : super.getHeader(name);
        }
    }
}
