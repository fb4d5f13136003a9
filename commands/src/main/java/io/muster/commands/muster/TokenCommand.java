package io.muster.commands.muster;

import io.muster.commands.option.Option;
import io.muster.commands.option.OptionTable;
import io.muster.commands.shell.Command;
import io.muster.commands.shell.Shell;
import io.muster.commands.text.Durations;
import io.muster.core.api.Reply;
import io.muster.core.api.Request;
import io.muster.core.value.BadInputException;
import io.muster.core.value.TimeLimit;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code muster token}. Stdout is the one line to paste, so that a script can run it. */
final class TokenCommand implements Command {
    private static final Duration LONGEST = Duration.ofDays(7);

    static final OptionTable<Choices> OPTIONS = new OptionTable<>(
            "muster token",
            "\nPrints a line that joins one more machine to the cluster when it is run there.",
            1,
            List.of(
                    Option.of(
                            "--login",
                            "For a host that runs only commands. Its root is root on the whole cluster",
                            (to, _) -> to.login = true),
                    Option.of(
                            "--standby",
                            "For a second controller, which is given the cluster's keys and the database's password",
                            (to, _) -> to.standby = true),
                    Option.of(
                            "-p, --partition=NAME",
                            "Put the node in this partition, and not in the default one",
                            (to, value) -> to.partition = value),
                    Option.of(
                            "--ttl=TIME",
                            "How long the token is good for, like 90s, 30m or 2h; by default 15m",
                            (to, value) -> to.validity = validity(value)),
                    Option.of("--json", "Print a JSON object", (to, _) -> to.json = true)));

    static final class Choices {
        boolean login;
        boolean standby;
        boolean json;
        Duration validity = Duration.ofMinutes(15);

        @Nullable
        String partition;
    }

    record Printed(String command, List<String> addresses, String token, String role, Instant expires) {}

    @Override
    public int run(Shell shell) {
        var choices = new Choices();
        Optional<List<String>> operands = OPTIONS.read(shell, choices);
        if (operands.isEmpty()) {
            return 0;
        }
        Answers.expectNoOperand(shell, OPTIONS, operands.get());
        if (choices.login && choices.partition != null) {
            throw shell.error("A login host runs no jobs, so it is in no partition. Leave out --partition.", "");
        }
        if (choices.standby && (choices.login || choices.partition != null)) {
            throw shell.error("A standby runs commands and no jobs. Leave out --login and --partition.", "");
        }
        Request request = choices.standby
                ? new Request.InviteStandby(choices.validity)
                : new Request.Invite(choices.login, choices.partition, choices.validity);
        Reply.Invited invited = Answers.to(shell, request, Reply.Invited.class);
        String addresses = String.join(",", invited.addresses());
        String line = "muster join %s %s"
                .formatted(addresses.contains("[") ? "'" + addresses + "'" : addresses, invited.token());
        String role = choices.standby ? "standby" : choices.login ? "login" : "node";
        shell.println(
                choices.json
                        ? Answers.json(new Printed(line, invited.addresses(), invited.token(), role, invited.expires()))
                        : line);
        shell.hint("Run that on the new %s within %s. It works once."
                .formatted(choices.login ? "login host" : role, Durations.brief(choices.validity)));
        if (invited.closed()) {
            shell.errorLine(
                    "muster: This cluster listens on loopback, so only this machine can join it, with --home DIR --name NAME."
                            + " To open it, put 'hosts: {listen: all}' in its cluster.yaml and restart it.");
        }
        return 0;
    }

    private static Duration validity(String text) {
        Duration length = TimeLimit.parseLength(text);
        if (!length.isPositive() || length.compareTo(LONGEST) > 0) {
            throw new BadInputException("A token lasts from 1s to 7d.");
        }
        return length;
    }
}
