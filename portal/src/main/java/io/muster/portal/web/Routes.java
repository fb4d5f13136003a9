package io.muster.portal.web;

import io.javalin.http.HandlerType;
import java.util.ArrayList;
import java.util.List;

/** The table of routes, and the menu. Nothing is served except through a row here, and every row names its least role. */
public final class Routes {
    private final Door door;
    private final List<Route> rows;
    private final List<MenuItem> menu;

    /**
     * A link in the navigation.
     *
     * @param icon a symbol of {@code icons.svg}
     * @param least that of the page's route
     */
    public record MenuItem(String group, String title, String icon, String path, Role least) {}

    public Routes(Door door) {
        this(door, new ArrayList<>(), new ArrayList<>());
    }

    private Routes(Door door, List<Route> rows, List<MenuItem> menu) {
        this.door = door;
        this.rows = rows;
        this.menu = menu;
    }

    /** The same table, for adding routes that another kind of client uses. */
    public Routes through(Door other) {
        return new Routes(other, rows, menu);
    }

    public void get(String path, Role least, Route.Action action) {
        add(HandlerType.GET, path, least, action);
    }

    public void post(String path, Role least, Route.Action action) {
        add(HandlerType.POST, path, least, action);
    }

    public void add(HandlerType method, String path, Role least, Route.Action action) {
        rows.add(new Route(method, path, least, door, action));
    }

    /** Puts a page that has been added in the menu, for those who may see it. Groups appear in the order first named. */
    public void menu(String group, String title, String icon, String path) {
        Route page = rows.stream()
                .filter(row ->
                        row.method().equals(HandlerType.GET) && row.path().equals(path))
                .findFirst()
                .orElseThrow();
        menu.add(new MenuItem(group, title, icon, path, page.least()));
    }

    public List<Route> all() {
        return List.copyOf(rows);
    }

    List<MenuItem> menu() {
        return List.copyOf(menu);
    }

    Door door() {
        return door;
    }
}
