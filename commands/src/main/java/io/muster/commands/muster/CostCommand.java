package io.muster.commands.muster;

import io.muster.commands.option.Option;
import io.muster.commands.option.OptionTable;
import io.muster.commands.shell.Command;
import io.muster.commands.shell.Shell;
import io.muster.commands.text.Texts;
import io.muster.commands.text.Times;
import io.muster.core.cost.Period;
import io.muster.core.value.BadInputException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code muster cost}. */
final class CostCommand implements Command {
    static final OptionTable<Choices> OPTIONS = new OptionTable<>(
            "muster cost",
            """

            Says what the elastic groups' machines have cost, and where the budgets stand.
            A job pays for the largest of its fractions of a machine's CPUs, memory and GPUs.""",
            1,
            List.of(
                    Option.of(
                            "--by=WHAT",
                            "Divide it by group (the default), account, user or job",
                            (choices, text) -> choices.by = text),
                    Option.of(
                            "--from=TIME",
                            "Count from TIME, as in 2030-01-31 or now-7days, instead of the month's start in UTC",
                            (choices, text) -> choices.from = text),
                    Option.of("--to=TIME", "Count up to TIME instead of now", (choices, text) -> choices.to = text),
                    Option.of("--json", "Print one JSON object", (choices, _) -> choices.json = true)));

    /** What the options ask for. */
    static final class Choices {
        private String by = "group";
        private @Nullable String from;
        private @Nullable String to;
        private boolean json;
    }

    @Override
    public int run(Shell shell) {
        var choices = new Choices();
        Optional<List<String>> operands = OPTIONS.read(shell, choices);
        if (operands.isPresent()) {
            Answers.expectNoOperand(shell, OPTIONS, operands.get());
            report(shell, choices);
        }
        return 0;
    }

    private static void report(Shell shell, Choices choices) {
        CostListing.By by = Arrays.stream(CostListing.By.values())
                .filter(each -> each.name().equalsIgnoreCase(choices.by))
                .findFirst()
                .orElseThrow(() -> shell.error("--by takes group, account, user or job.", ""));
        Times times = Times.of(shell);
        Instant now = shell.now().truncatedTo(ChronoUnit.MILLIS);
        Instant asked = choices.to == null ? now : time(shell, times, "--to", choices.to);
        Instant to = asked.isAfter(now) ? now : asked;
        Instant from = choices.from == null
                ? Period.MONTH.start(choices.to == null ? to : to.minusMillis(1))
                : time(shell, times, "--from", choices.from);
        if (from.isAfter(to)) {
            throw shell.error(
                    "The period would start at %s, after its end at %s. Give an earlier --from."
                            .formatted(times.format(from), times.format(to)),
                    "");
        }
        var listing = CostListing.of(
                from,
                to,
                by,
                CostListing.portions(shell.cluster(), from, to),
                shell.cluster().budgets());
        shell.println(choices.json ? Answers.json(listing) : CostText.of(listing, times));
    }

    private static Instant time(Shell shell, Times times, String option, String text) {
        try {
            return times.parsePast(text);
        } catch (BadInputException _) {
            throw shell.error(
                    "%s: '%s' is not a time. Write one like 2030-01-31, 2030-01-31T16:00 or now-7days."
                            .formatted(option, Texts.printable(text)),
                    "");
        }
    }
}
