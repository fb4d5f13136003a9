package io.muster.commands.muster;

import io.muster.commands.option.Option;
import io.muster.commands.option.OptionTable;
import io.muster.commands.shell.Command;
import io.muster.commands.shell.Shell;
import io.muster.commands.text.Texts;
import io.muster.core.api.Reply;
import io.muster.core.api.Request;
import io.muster.core.upkeep.Ailment;
import io.muster.core.upkeep.Exam;
import io.muster.core.upkeep.UpkeepRequest;
import io.muster.core.value.HostList;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/** {@code muster doctor}. */
final class DoctorCommand implements Command {
    static final OptionTable<Choices> OPTIONS = new OptionTable<>(
            "muster doctor", """
            [FOLDER...]
            Checks every host's clock, certificate, cgroups, user ids, name resolution and shared folders, and says how to
            fix what it finds. It is for administrators. Without FOLDERs, those of the jobs in the queue must be shared.
            The exit status is 1 if there is a fault, and 0 if there are only warnings.""", 2, List.of(Option.of("--json", "Print one JSON object", (it, _) -> it.json = true)));

    /** What the options ask for. */
    static final class Choices {
        private boolean json;
    }

    record Printed(
            boolean healthy,
            int hosts,
            List<String> users,
            List<String> names,
            List<String> folders,
            List<Finding> findings) {}

    record Finding(String check, String severity, List<String> hosts, String problem, String fix) {
        static Finding of(Ailment ailment) {
            return new Finding(
                    word(ailment.check()),
                    ailment.warning() ? "warning" : "fault",
                    ailment.hosts(),
                    ailment.problem(),
                    ailment.fix());
        }
    }

    @Override
    public int run(Shell shell) {
        var choices = new Choices();
        Optional<List<String>> operands = OPTIONS.read(shell, choices);
        if (operands.isEmpty()) {
            return 0;
        }
        List<String> folders = operands.get().stream()
                .map(path -> path.startsWith("/") ? path : shell.invocation().folder() + "/" + path)
                .toList();
        Reply.Examined result =
                Answers.to(shell, new Request.OfUpkeep(new UpkeepRequest.Examine(folders)), Reply.Examined.class);
        Exam exam = result.exam();
        var printed = new Printed(
                result.ailments().stream().allMatch(Ailment::warning),
                result.hosts(),
                exam.users(),
                exam.names(),
                exam.folders(),
                result.ailments().stream().map(Finding::of).toList());
        shell.println(choices.json ? Answers.json(printed) : text(printed));
        return printed.healthy ? 0 : 1;
    }

    private static String text(Printed printed) {
        var lines = new ArrayList<String>();
        for (Ailment.Check check : Ailment.Check.values()) {
            List<Finding> found = printed.findings.stream()
                    .filter(finding -> finding.check.equals(word(check)))
                    .toList();
            if (found.isEmpty()) {
                boolean idle = (check == Ailment.Check.FOLDERS && printed.folders.isEmpty())
                        || (check == Ailment.Check.NAMES && printed.names.isEmpty());
                lines.add("%-13s%s".formatted(word(check), idle ? "nothing to check" : "ok"));
            }
            for (Finding finding : found) {
                lines.add("%-13s%s on %s: %s"
                        .formatted(word(check), finding.severity, HostList.fold(finding.hosts), finding.problem));
                lines.add("%-13sFix: %s".formatted("", finding.fix));
            }
        }
        lines.add("Hosts asked: %d. Users: %d. Names: %d. Folders: %d."
                .formatted(printed.hosts, printed.users.size(), printed.names.size(), printed.folders.size()));
        return lines.stream().map(Texts::printable).collect(Collectors.joining("\n"));
    }

    private static String word(Ailment.Check check) {
        return check.name().toLowerCase(Locale.ROOT);
    }
}
