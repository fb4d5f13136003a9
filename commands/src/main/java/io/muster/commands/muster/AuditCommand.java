package io.muster.commands.muster;

import io.muster.commands.option.Option;
import io.muster.commands.option.OptionTable;
import io.muster.commands.shell.Command;
import io.muster.commands.shell.Shell;
import io.muster.commands.text.Texts;
import io.muster.commands.text.Times;
import io.muster.core.audit.AuditEntry;
import io.muster.core.audit.AuditQuery;
import io.muster.core.audit.Deed;
import io.muster.core.user.Way;
import io.muster.core.value.BadInputException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code muster audit}. */
final class AuditCommand implements Command {
    static final OptionTable<Choices> OPTIONS = new OptionTable<>(
            "muster audit",
            "\nLists who changed what, when and by which way, newest first. It is for administrators.",
            1,
            List.of(
                    Option.of("-u, --user=NAME", "Only what this user did", (it, name) -> it.user = name),
                    Option.of(
                            "--way=WAY", "Only what came by command, portal or rest", (it, word) -> it.way = way(word)),
                    Option.of(
                            "--search=TEXT",
                            "Only entries with this text, like a node's name",
                            (it, text) -> it.text = text),
                    Option.of(
                            "--since=TIME",
                            "Only since TIME, like 2030-01-31 or now-7days",
                            (it, time) -> it.since = time),
                    Option.of(
                            "--limit=COUNT",
                            "List so many instead of 100",
                            (it, count) -> it.most = Texts.count(count, 1)),
                    Option.of("--before=ID", "Go on below this entry", (it, id) -> it.before = Texts.count(id, 1)),
                    Option.of(
                            "--json", "Print a JSON list, with one object for each entry", (it, _) -> it.json = true)));

    /** What the options ask for. */
    static final class Choices {
        private @Nullable String user;
        private @Nullable Way way;
        private @Nullable String text;
        private @Nullable String since;
        private int most = 100;
        private long before = Long.MAX_VALUE;
        private boolean json;
    }

    record Printed(long id, Instant time, String user, String way, String action, String subject, String detail) {
        static Printed of(AuditEntry entry) {
            Deed deed = entry.deed();
            return new Printed(
                    entry.id(),
                    entry.at(),
                    entry.user().name(),
                    entry.way().word(),
                    deed.action(),
                    deed.subject(),
                    deed.detail());
        }
    }

    @Override
    public int run(Shell shell) {
        var choices = new Choices();
        Optional<List<String>> operands = OPTIONS.read(shell, choices);
        if (operands.isEmpty()) {
            return 0;
        }
        Answers.expectNoOperand(shell, OPTIONS, operands.get());
        Times times = Times.of(shell);
        Instant since = choices.since == null ? Instant.EPOCH : times.parsePast(choices.since);
        var query = new AuditQuery(choices.before, choices.most, since, choices.user, choices.way, choices.text);
        List<Printed> entries = shell
                .cluster()
                .audit(shell.caller(), query)
                .orElseThrow(() -> shell.error("Only an administrator may read the audit log.", ""))
                .stream()
                .map(Printed::of)
                .toList();
        shell.println(choices.json ? Answers.json(entries) : table(entries, times));
        if (entries.size() == choices.most) {
            shell.hint("For earlier entries, add --before=" + entries.getLast().id);
        }
        return 0;
    }

    private static Way way(String word) {
        return Arrays.stream(Way.values())
                .filter(way -> way.word().equalsIgnoreCase(word))
                .findFirst()
                .orElseThrow(() -> new BadInputException("The ways are command, portal and rest."));
    }

    private static String table(List<Printed> entries, Times times) {
        var rows = new ArrayList<List<String>>();
        rows.add(List.of("ID", "TIME", "USER", "WAY", "ACTION", "WHAT"));
        for (Printed entry : entries) {
            rows.add(List.of(
                    Long.toString(entry.id),
                    times.format(entry.time),
                    Texts.printable(entry.user),
                    entry.way,
                    entry.action,
                    Texts.printable(entry.subject + (entry.detail.isEmpty() ? "" : ": " + entry.detail))));
        }
        return Answers.table(rows);
    }
}
