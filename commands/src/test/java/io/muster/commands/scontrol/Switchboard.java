package io.muster.commands.scontrol;

import static java.util.Objects.requireNonNullElse;

import io.muster.commands.shell.Command;
import io.muster.commands.shell.Shell;
import io.muster.commands.shell.Terminal;
import io.muster.commands.table.CannedCluster;
import io.muster.core.api.Cluster;
import io.muster.core.api.ErrorCode;
import io.muster.core.api.Refusal;
import io.muster.core.api.Reply;
import io.muster.core.api.Request;
import java.lang.reflect.Proxy;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Runs a command on a canned cluster, noting its requests and answering them as told. */
public final class Switchboard {
    public final CannedCluster canned = new CannedCluster();
    public final List<Request> requests = new ArrayList<>();
    private final Deque<Reply> replies = new ArrayDeque<>();
    private final Deque<String> typed = new ArrayDeque<>();
    private final Command command;

    public Switchboard(Command command) {
        this.command = command;
    }

    public void failNextRequest(String job, ErrorCode code) {
        replies.add(new Reply.Done(List.of(new Reply.Failure(job, new Refusal(code, "", "")))));
    }

    public void type(String... lines) {
        typed.addAll(List.of(lines));
    }

    /** As {@link CannedCluster#run}, from the folder /home/ada. */
    public String run(String line) {
        return canned.run(
                shell -> command.run(new Shell(
                        shell.invocation().withFolder("/home/ada"),
                        overriding(
                                Terminal.class, shell.terminal(), "readLine", _ -> Optional.ofNullable(typed.poll())),
                        overriding(Cluster.class, canned, "request", arguments -> answer((Request) arguments[1])),
                        shell.users(),
                        shell::now)),
                line);
    }

    private Reply answer(Request request) {
        requests.add(request);
        return requireNonNullElse(replies.poll(), Reply.Done.OK);
    }

    private static <T> T overriding(Class<T> type, T real, String name, Function<Object[], Object> replacement) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (_, method, arguments) ->
                        method.getName().equals(name) ? replacement.apply(arguments) : method.invoke(real, arguments)));
    }
}
