package io.muster.commands.muster;

import static java.util.Objects.requireNonNullElse;

import io.muster.commands.option.Option;
import io.muster.commands.option.OptionTable;
import io.muster.commands.shell.Command;
import io.muster.commands.shell.Shell;
import io.muster.commands.text.Durations;
import io.muster.commands.text.Texts;
import io.muster.core.api.Reply;
import io.muster.core.api.Request;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code muster login}. Stdout is the link alone, so that a script can open it. */
final class LoginCommand implements Command {
    static final OptionTable<Choices> OPTIONS = new OptionTable<>(
            "muster login",
            "\nPrints a link that logs you in to the portal. It works once.",
            1,
            List.of(
                    Option.of(
                            "--revoke",
                            "Log out of every browser instead, and void unused links",
                            (to, _) -> to.revoke = true),
                    Option.of("-u, --user=NAME", "For this user; only root may", (to, value) -> to.user = value),
                    Option.of("--json", "Print a JSON object", (to, _) -> to.json = true)));

    static final class Choices {
        boolean revoke;
        boolean json;

        @Nullable
        String user;
    }

    @Override
    public int run(Shell shell) {
        var choices = new Choices();
        Optional<List<String>> operands = OPTIONS.read(shell, choices);
        if (operands.isEmpty()) {
            return 0;
        }
        Answers.expectNoOperand(shell, OPTIONS, operands.get());
        String asked = requireNonNullElse(choices.user, shell.caller().user().name());
        String user =
                shell.users().user(asked).map(login -> login.user().name()).orElse(null);
        if (user == null && !choices.revoke) {
            throw shell.error("This machine knows no user '%s'.".formatted(Texts.printable(asked)), "");
        }
        var request = new Request.LogIn(requireNonNullElse(user, asked), choices.revoke);
        if (choices.revoke) {
            var _ = Answers.to(shell, request, Reply.Done.class);
            shell.println(
                    choices.json
                            ? Answers.json(Map.of("loggedOut", request.user()))
                            : request.user() + " is logged out of every browser.");
            return 0;
        }
        Reply.Link link = Answers.to(shell, request, Reply.Link.class);
        shell.println(choices.json ? Answers.json(link) : link.url());
        shell.hint("Open that in a browser within %s. It works once."
                .formatted(Durations.brief(Duration.between(shell.now(), link.expires())
                        .plusSeconds(30)
                        .truncatedTo(ChronoUnit.MINUTES))));
        return 0;
    }
}
