package io.muster.portal.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.muster.core.api.ErrorCode;
import io.muster.portal.rest.Bodies;
import io.muster.portal.rest.CommandCall;
import io.muster.portal.web.Problem;
import io.muster.portal.web.Route;
import io.muster.portal.web.Visit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Writes the API's answers. */
final class Answers {
    private static final String JSON = "application/json";

    /** As RFC 9457 has it, with {@code code} for the refusals that a program may want to tell apart. */
    record Trouble(
            int status,
            String title,
            String detail,
            @Nullable ErrorCode code) {}

    private Answers() {}

    /** A route that answers with what the function returns. */
    static Route.Action json(Function<Visit, Object> answer) {
        return text(answer.andThen(value -> JsonMapper.shared().writeValueAsString(value) + "\n"));
    }

    /** A route that is a {@code muster} command with {@code --json}, whose options are its parameters. */
    static Route.Action command(String words, String... options) {
        return text(visit -> {
            var arguments = new ArrayList<>(List.of((words + " --json").split(" ")));
            Bodies.parameters(visit, List.of(options))
                    .forEach((name, value) -> arguments.add("--" + name + "=" + value));
            return new CommandCall(visit).run("muster", arguments);
        });
    }

    /** The function returns JSON. */
    static Route.Action text(Function<Visit, String> answer) {
        return visit ->
                visit.http().contentType(JSON).result(answer.apply(visit).getBytes(UTF_8));
    }

    static void refuse(Visit visit, Problem problem) {
        var trouble = new Trouble(
                problem.status().getCode(), problem.status().getMessage(), problem.getMessage(), problem.code());
        visit.http()
                .contentType("application/problem+json")
                .result((JsonMapper.shared().writeValueAsString(trouble) + "\n").getBytes(UTF_8));
    }
}
