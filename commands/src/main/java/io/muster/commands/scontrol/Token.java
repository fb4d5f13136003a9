package io.muster.commands.scontrol;

import io.muster.commands.shell.Shell;
import io.muster.commands.text.Texts;
import io.muster.core.api.Reply;
import io.muster.core.api.Request;
import io.muster.core.user.Identity;
import io.muster.core.value.BadInputException;
import java.time.Duration;
import java.util.List;

/** {@code scontrol token [username=NAME] [lifespan=SECONDS]}. */
final class Token {
    private static final Duration USUAL_LIFESPAN = Duration.ofMinutes(30);
    private static final List<Term<Token, String>> KEYS = List.of(
            Term.of("user[name]", (token, name) -> token.user = token.find(name)),
            Term.of(
                    "life[span]",
                    (token, seconds) -> token.lifespan = Duration.ofSeconds(
                            seconds.matches("(?i)infinite|unlimited") ? Integer.MAX_VALUE : Texts.count(seconds, 1))));

    private final Shell shell;
    private Identity user;
    private Duration lifespan = USUAL_LIFESPAN;

    private Token(Shell shell) {
        this.shell = shell;
        user = shell.caller().user();
    }

    static void run(Session session, List<String> words) {
        var token = new Token(session.shell);
        for (String word : words) {
            String[] parts = word.split("=", 2);
            Term.find(KEYS, parts[0])
                    .filter(_ -> parts.length == 2)
                    .orElseThrow(() -> session.shell.error(
                            "Invalid option: " + Texts.printable(word), "Write username=NAME or lifespan=SECONDS."))
                    .action()
                    .accept(token, parts[parts.length - 1]);
        }
        switch (session.cluster().request(session.shell.caller(), new Request.IssueToken(token.user, token.lifespan))) {
            case Reply.Token(var text) -> session.shell.println("SLURM_JWT=" + text);
            case Reply.Refused(var refusal) ->
                throw session.shell.error(refusal.code().text(), refusal.advice());
            case Reply other -> throw new IllegalStateException("not a token: " + other);
        }
    }

    private Identity find(String name) {
        return shell.users()
                .user(name)
                .orElseThrow(
                        () -> new BadInputException("There is no user named '%s'.".formatted(Texts.printable(name))))
                .user();
    }
}
