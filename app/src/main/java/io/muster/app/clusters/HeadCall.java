package io.muster.app.clusters;

import io.muster.cloud.CloudException;
import io.muster.cloud.head.Infrastructure;
import io.muster.cloud.head.Member;
import io.muster.commands.text.Texts;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Sends a head one order, and shows what it says until it has carried that out. */
final class HeadCall {
    private static final Duration PAUSE = Duration.ofMillis(500);
    private static final Duration PATIENCE_WITH_BOOT = Duration.ofMinutes(20);

    /** A head that is at work reports twice a minute. */
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    private static final int ROUNDS_BETWEEN_LISTINGS = 20;
    private static final int LINES_SHOWN = 20;

    private final Ledger ledger;
    private final Infrastructure cloud;
    private final Mailbox mailbox;
    private final Mailbox.Order order;
    private final @Nullable String failureName;
    private Mailbox.@Nullable Report latest;
    private Instant end;

    /** The head does not run Muster, or cannot use the depot. */
    static final class Unanswered extends RuntimeException {
        Unanswered(String message) {
            super(message, null, false, false);
        }
    }

    /** {@code failureName} is where the boot script of a head that is new puts the log of its failure. */
    HeadCall(Ledger ledger, Infrastructure cloud, Mailbox.Order order, @Nullable String failureName) {
        this.ledger = ledger;
        this.cloud = cloud;
        this.order = order;
        this.failureName = failureName;
        mailbox = new Mailbox(cloud.depot());
        end = Instant.now().plus(order.wish() == Mailbox.Wish.START ? PATIENCE_WITH_BOOT : PATIENCE);
    }

    /** {@code answered} runs as soon as the head is known to be alive. */
    void make(Runnable answered) throws IOException, InterruptedException {
        mailbox.send(order);
        String trouble = "";
        for (int round = 1; Instant.now().isBefore(end); round++) {
            ledger.checkWanted();
            try {
                if (isFinished(answered)) {
                    return;
                }
                if (round % ROUNDS_BETWEEN_LISTINGS == 0 && !isRunning()) {
                    throw new Unanswered("The head has stopped." + console());
                }
                trouble = "";
            } catch (IOException | CloudException e) {
                trouble = " The last try to hear from it failed: " + e.getMessage();
            }
            Thread.sleep(PAUSE);
        }
        throw new Unanswered(
                "The head does not answer. It needs a way out to the cloud's object store, and the right to use it."
                        + trouble + console());
    }

    private boolean isFinished(Runnable answered) throws IOException {
        Mailbox.Report report = mailbox.report()
                .filter(found -> found.order().equals(order.id()))
                .orElse(null);
        if (report == null) {
            Optional<byte[]> log =
                    failureName == null ? Optional.empty() : mailbox.depot().get(failureName);
            if (log.isPresent()) {
                throw new Unanswered(
                        "The head could not run Muster:\n" + tail(new String(log.get(), StandardCharsets.UTF_8)));
            }
            return false;
        }
        if (!report.equals(latest)) {
            answered.run();
            end = Instant.now().plus(PATIENCE);
            newLines(latest == null ? List.of() : latest.log(), report.log()).forEach(ledger::say);
            latest = report;
        }
        if (report.failure() != null) {
            throw ClusterException.failed(report.failure());
        }
        return report.finished();
    }

    /** Each report has only the end of the log, which overlaps that of the one before. */
    private static List<String> newLines(List<String> before, List<String> now) {
        int shared = Math.min(before.size(), now.size());
        while (!before.subList(before.size() - shared, before.size()).equals(now.subList(0, shared))) {
            shared--;
        }
        return now.subList(shared, now.size());
    }

    private boolean isRunning() {
        return cloud.members().stream().anyMatch(member -> member.isHead() && member.state() == Member.State.RUNNING);
    }

    private String console() {
        try {
            String text = cloud.console();
            return text.isBlank() ? "" : " Its console ends:\n" + tail(text);
        } catch (CloudException _) {
            return "";
        }
    }

    private static String tail(String text) {
        return text.lines()
                .skip(Math.max(0, text.lines().count() - LINES_SHOWN))
                .map(line -> "  " + Texts.printable(line))
                .collect(Collectors.joining("\n"));
    }
}
