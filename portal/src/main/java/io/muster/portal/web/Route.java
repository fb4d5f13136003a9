package io.muster.portal.web;

import io.javalin.http.HandlerType;
import java.io.IOException;

/**
 * One row of the table of routes.
 *
 * @param path in Javalin's form, like {@code /jobs/{job}}
 * @param least the lowest role that gets as far as the action
 */
public record Route(HandlerType method, String path, Role least, Door door, Action action) {
    /** Answers a request. A {@link Problem} or {@link BadInputException} that it throws is shown by the route's door. */
    public interface Action {
        void answer(Visit visit) throws IOException;
    }

    @Override
    public String toString() {
        return method + " " + path;
    }
}
