package io.muster.portal.sessions;

import io.javalin.http.HandlerType;
import io.muster.portal.web.Role;
import io.muster.portal.web.Routes;
import java.util.List;

/** The routes about sessions. A session is a job whose name says which application it runs; nothing else is stored. */
public final class SessionRoutes {
    private static final List<HandlerType> METHODS = List.of(
            HandlerType.GET,
            HandlerType.HEAD,
            HandlerType.POST,
            HandlerType.PUT,
            HandlerType.PATCH,
            HandlerType.DELETE,
            HandlerType.OPTIONS);

    private SessionRoutes() {}

    public static void addToPortal(Routes routes) {
        routes.get("/sessions", Role.USER, new SessionList()::show);
        routes.get("/sessions/new/{app}", Role.USER, SessionForm::begin);
        routes.post("/sessions/new/{app}", Role.USER, SessionForm::launch);
        routes.menu("Work", "Sessions", "apps", "/sessions");
    }

    public static void addToContent(Routes routes) {
        routes.get(Mount.TERMINAL.prefix() + "{job}", Role.USER, TerminalPage::show);
        routes.get(Mount.TERMINAL.prefix() + "{job}/socket", Role.USER, TerminalSocket::open);
        for (Mount mount : List.of(Mount.WHOLE, Mount.STRIPPED)) {
            for (HandlerType method : METHODS) {
                for (String path : List.of("{job}", "{job}/<rest>")) {
                    routes.add(method, mount.prefix() + path, Role.USER, visit -> Proxy.pass(visit, mount));
                }
            }
        }
    }
}
