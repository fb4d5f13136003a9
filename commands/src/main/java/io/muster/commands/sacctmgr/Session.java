package io.muster.commands.sacctmgr;

import io.muster.commands.accounting.Columns;
import io.muster.commands.json.Version;
import io.muster.commands.shell.CommandException;
import io.muster.commands.shell.Shell;
import io.muster.commands.table.Page;
import io.muster.commands.text.Texts;
import io.muster.core.api.ErrorCode;
import io.muster.core.api.Refusal;
import io.muster.core.api.Reply;
import io.muster.core.value.Keyword;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One run of sacctmgr: its options, and the way from a drafted change to its commit. */
final class Session {
    private static final Duration TIME_TO_DECIDE = Duration.ofSeconds(30);
    private static final int MOST_TRIES = 50;

    final Shell shell;
    boolean withAssociations;
    boolean immediate;
    boolean header = true;
    boolean quiet;
    boolean readOnly;
    boolean finished;
    int status;
    Columns.Style style = Columns.Style.ALIGNED;

    @Nullable
    Version json;

    private @Nullable String cluster;

    Session(Shell shell) {
        this.shell = shell;
    }

    static CommandException failure(String message, String advice) {
        return new CommandException(1, Texts.printable(message), advice);
    }

    String cluster() {
        if (cluster == null) {
            cluster = shell.cluster().about().settings().name();
        }
        return cluster;
    }

    boolean isThisCluster(String name) {
        return name.equalsIgnoreCase(cluster());
    }

    void requireThisCluster(List<String> names) {
        names.stream().filter(name -> !isThisCluster(name)).findFirst().ifPresent(name -> {
            throw failure(" This cluster '%s' doesn't exist.".formatted(name), "This one is called " + cluster() + ".");
        });
    }

    /**
     * Drafts a change, asks whether to make it, and makes it. If nobody is asked and another change comes between, it
     * is drafted again.
     *
     * @param nothing what to say if the draft finds nothing to do
     */
    void change(String nothing, Consumer<Draft> drafting) {
        if (readOnly) {
            throw failure(" Can't run this command in readonly mode.", "");
        }
        for (int tries = 1; ; tries++) {
            var draft = new Draft(shell.cluster().accounts());
            drafting.accept(draft);
            if (draft.lines().isEmpty()) {
                shell.println(nothing);
                status = 1;
                return;
            }

            if (!immediate && !approved(draft)) {
                return;
            }
            Optional<Refusal> refusal = send(draft, false);
            if (refusal.isEmpty()) {
                if (immediate && !quiet) {
                    print(draft);
                }
                return;
            }
            if (!immediate || tries == MOST_TRIES || refusal.get().code() != ErrorCode.CHANGED_MEANWHILE) {
                throw refused(refusal.get());
            }
        }
    }

    /** Ends the command unless its user agrees. */
    void makeSure(String doubt) {
        if (!immediate && !agrees(doubt + "\nAre you sure you want to continue?")) {
            throw failure(" Aborted", "");
        }
    }

    private boolean approved(Draft draft) {
        send(draft, true).ifPresent(refusal -> {
            throw refused(refusal);
        });
        print(draft);
        boolean agreed = agrees("Would you like to commit changes?");
        if (!agreed) {
            shell.println(" Changes Discarded");
        }
        return agreed;
    }

    private boolean agrees(String question) {
        shell.println("%s (You have %d seconds to decide)".formatted(question, TIME_TO_DECIDE.toSeconds()));
        Instant until = shell.now().plus(TIME_TO_DECIDE);
        while (true) {
            shell.print("(N/y): ");
            String answer = shell.terminal()
                    .readLine()
                    .orElseThrow(() ->
                            failure(" Changes Discarded: there is nobody to ask. Use -i to skip the question.", ""))
                    .strip();
            if (shell.now().isAfter(until)) {
                shell.println("timeout");
                return false;
            }
            if (answer.isEmpty() || Keyword.spells(answer, "y[es] n[o]")) {
                return Keyword.spells(answer, "y[es]");
            }
            shell.println("Y or N please");
        }
    }

    private void print(Draft draft) {
        var page = new Page(shell);
        draft.lines().forEach(line -> page.line(Texts.printable(line)));
        page.send();
    }

    private Optional<Refusal> send(Draft draft, boolean dryRun) {
        Reply reply = shell.cluster().request(shell.caller(), draft.request(dryRun));
        return reply instanceof Reply.Refused(var refusal) ? Optional.of(refusal) : Optional.empty();
    }

    /** The cause is printed for scripts too, as Slurm follows this line with details of its own. */
    private static CommandException refused(Refusal refusal) {
        return new CommandException(
                1, " Error with request: %s\n  %s".formatted(refusal.code().text(), refusal.cause()), refusal.fix());
    }
}
