package io.muster.commands.scontrol;

import io.muster.commands.json.SiteJson;
import io.muster.commands.shell.Shell;
import io.muster.commands.text.Texts;
import io.muster.core.api.ControllerView;
import io.muster.core.api.Reply;
import io.muster.core.api.Request;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** {@code scontrol ping} and {@code takeover}. As in Slurm, the primary is the first controller, whichever leads. */
final class Controllers {
    private static final Duration PATIENCE = Duration.ofSeconds(40);
    private static final Duration PAUSE = Duration.ofMillis(200);

    private Controllers() {}

    static void ping(Session session) {
        if (session.printed(_ -> SiteJson.ping(session.shell))) {
            return;
        }
        List<ControllerView> controllers = session.cluster().controllers();
        for (int index = 0; index < controllers.size(); index++) {
            ControllerView each = controllers.get(index);
            session.shell.println("Slurmctld(%s) at %s is %s"
                    .formatted(SiteJson.modeOf(index, controllers.size()), each.host(), each.up() ? "UP" : "DOWN"));
        }
        if (controllers.size() > 1) {
            controllers.stream()
                    .filter(ControllerView::leading)
                    .forEach(leader -> session.shell.println("The controller at %s leads.".formatted(leader.host())));
        }
    }

    /** Returns once that controller answers as the leader. */
    static void takeOver(Session session, List<String> words) {
        Session.expect("takeover", words, 0, 1);
        if (!words.isEmpty() && !words.getFirst().matches("\\d{1,4}")) {
            throw Session.abort(
                    "Invalid backup controller index: " + Texts.printable(words.getFirst()),
                    "Give its place in scontrol ping, counting from 0.");
        }
        int index = words.isEmpty() ? 1 : Integer.parseInt(words.getFirst());
        Shell shell = session.shell;
        if (session.cluster().request(shell.caller(), new Request.TakeOver(index))
                instanceof Reply.Refused(var refusal)) {
            throw shell.error(refusal.advice(), "");
        }
        Instant end = shell.now().plus(PATIENCE);
        while (session.cluster().controllers().stream().skip(index).limit(1).noneMatch(ControllerView::leading)) {
            if (shell.now().isAfter(end)) {
                throw shell.error("That controller has not taken over. The log in its home says why.", "");
            }
            shell.pause(PAUSE);
        }
    }
}
