package io.muster.commands.pbs;

import static java.util.Objects.requireNonNullElse;

import io.muster.commands.option.Option;
import io.muster.commands.option.OptionTable;
import io.muster.commands.shell.Command;
import io.muster.commands.shell.CommandException;
import io.muster.commands.shell.Shell;
import io.muster.commands.text.Texts;
import io.muster.core.api.NodeView;
import io.muster.core.api.Reply;
import io.muster.core.api.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** {@code pbsnodes}. */
final class Pbsnodes implements Command {
    static final OptionTable<Choices> OPTIONS = PbsOptions.table(
            "pbsnodes",
            """
            [NODE...]
            Shows nodes, or for an administrator takes them out of service and puts them back.""",
            List.of(
                    row("-a", "All nodes", (c, _) -> c.all = true),
                    row("-l", "List the nodes that are down or offline", (c, _) -> c.outOnly = true),
                    row("-S", "One line for each node", (c, _) -> c.summary = true),
                    row("-j", "With -S, its jobs and what is free", (c, _) -> c.jobs = true),
                    row("-F json|dsv", "In this format", (c, v) -> c.format = Blocks.Format.parse(v)),
                    row(
                            "-o",
                            "Take offline: its jobs finish, and no more start",
                            (c, _) -> c.action = Request.NodeAction.DRAIN),
                    row("-r", "Clear offline", (c, _) -> c.action = Request.NodeAction.UNDRAIN),
                    row("-c", "Clear offline and down", (c, _) -> c.action = Request.NodeAction.RESUME),
                    row("-C COMMENT", "The reason for -o, or else the node's comment", (c, v) -> c.comment = v),
                    Option.ignored("-v", "each host is one vnode"),
                    Option.ignored("-H", "each host is one vnode"),
                    Option.ignored("-L", "no value is cut short"),
                    Option.ignored("-s SERVER", "there is one server")));

    static final class Choices {
        Blocks.Format format = Blocks.Format.TEXT;
        Request.@Nullable NodeAction action;

        @Nullable
        String comment;

        boolean all;
        boolean outOnly;
        boolean summary;
        boolean jobs;
    }

    @Override
    public int run(Shell shell) {
        var choices = new Choices();
        Optional<List<String>> read = PbsOptions.read(shell, OPTIONS, choices);
        if (read.isEmpty()) {
            return 0;
        }
        boolean changing = choices.action != null || choices.comment != null;
        if (read.get().isEmpty() && (changing || !(choices.all || choices.outOnly))) {
            throw PbsError.usage(shell, changing ? "name the nodes to change" : "name some nodes, or all with -a");
        }
        List<NodeView> all = shell.cluster().nodes();
        var nodes = new ArrayList<>(read.get().isEmpty() ? all : List.of());
        int status = PbsError.forEach(
                shell,
                read.get(),
                name -> nodes.add(all.stream()
                        .filter(node -> node.spec().name().equals(name))
                        .findFirst()
                        .orElseThrow(() -> new CommandException(
                                1,
                                "Node: %s,  Error: Unknown node ".formatted(Texts.printable(name)),
                                "pbsnodes -aS lists the nodes."))));
        if (changing) {
            nodes.forEach(node -> change(shell, choices, node));
        } else if (choices.outOnly) {
            new NodeReport(shell).outOfService(nodes);
        } else if (choices.summary && choices.format == Blocks.Format.TEXT) {
            new NodeReport(shell).summary(nodes, choices.jobs);
        } else {
            Blocks.print(
                    shell,
                    Blocks.Kind.NODE,
                    choices.format,
                    true,
                    nodes.stream().map(new NodeReport(shell)::block));
        }
        return status;
    }

    private static void change(Shell shell, Choices choices, NodeView node) {
        boolean draining = choices.action == Request.NodeAction.DRAIN;
        // PBS lets a node that is in service be cleared.
        boolean clear = !draining
                && !(choices.action == Request.NodeAction.RESUME
                        ? node.status().out()
                        : node.status().drain());
        String comment = requireNonNullElse(choices.comment, "");
        var request = new Request.UpdateNodes(
                List.of(node.spec().name()),
                clear ? null : choices.action,
                !draining ? null : comment.isBlank() ? "offline" : comment,
                draining ? null : choices.comment);
        if (shell.cluster().request(shell.caller(), request) instanceof Reply.Refused(var refusal)) {
            throw PbsError.of(shell, refusal, node.spec().name());
        }
    }

    private static Option<Choices> row(String synopsis, String text, BiConsumer<Choices, String> action) {
        return Option.of(synopsis, text, action);
    }
}
