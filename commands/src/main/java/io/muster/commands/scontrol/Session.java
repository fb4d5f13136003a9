package io.muster.commands.scontrol;

import io.muster.commands.json.Body;
import io.muster.commands.json.Envelope;
import io.muster.commands.json.Version;
import io.muster.commands.shell.CommandException;
import io.muster.commands.shell.Shell;
import io.muster.commands.text.Times;
import io.muster.core.api.Cluster;
import io.muster.core.api.Reply;
import io.muster.core.api.Request;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One run of scontrol: how it was asked to print, and whether anything has failed. */
final class Session {
    final Shell shell;
    boolean oneLine;
    boolean details;
    boolean quiet;
    boolean finished;

    @Nullable
    Version json;

    private boolean failed;
    private @Nullable Times times;

    Session(Shell shell) {
        this.shell = shell;
    }

    /** Ends the current subcommand. Most of scontrol's errors lack the usual {@code NAME: error:}. */
    static CommandException abort(String message, String advice) {
        return new CommandException(1, message, advice);
    }

    /** Aborts unless the subcommand was given between {@code least} and {@code most} words. */
    static void expect(String subcommand, List<String> words, int least, int most) {
        if (words.size() < least || words.size() > most) {
            throw abort(
                    "too %s arguments for keyword:%s".formatted(words.size() < least ? "few" : "many", subcommand),
                    "See scontrol help.");
        }
    }

    Cluster cluster() {
        return shell.cluster();
    }

    Times times() {
        if (times == null) {
            times = Times.of(shell);
        }
        return times;
    }

    void print(Block block) {
        shell.print(block.text(oneLine));
    }

    /** Prints the JSON if that was asked for, and says whether it did. */
    boolean printed(Function<Version, Body> body) {
        if (json != null) {
            Envelope.print(shell, json, body.apply(json));
        }
        return json != null;
    }

    /** For what Slurm has no JSON of either. */
    void refuseJson(String entity) {
        if (json != null) {
            throw shell.error("--json is not supported for " + entity, "Leave it out.");
        }
    }

    /** Says something that is not an error, unless asked to be quiet or for JSON. */
    void inform(String line) {
        if (!quiet && json == null) {
            shell.println(line);
        }
    }

    /** Reports an error and carries on. */
    void fail(String line, String advice) {
        failed = true;
        shell.errorLine(line);
        shell.hint(advice);
    }

    /** Slurm says this on stdout, and yet fails. JSON has stdout to itself. */
    void notFound(String kind, String name) {
        failed = true;
        String line = kind + " " + name + " not found";
        if (json == null) {
            inform(line);
        } else {
            shell.errorLine(line);
        }
    }

    /** Makes a request, and reports whatever part of it was refused. */
    void request(Request request) {
        Reply reply = cluster().request(shell.caller(), request);
        if (reply instanceof Reply.Refused(var refusal)) {
            fail("slurm_update error: " + refusal.code().text(), refusal.advice());
        } else if (reply instanceof Reply.Done(var failures)) {
            for (Reply.Failure failure : failures) {
                String error = failure.refusal().code().text();
                boolean arrayTask = failure.job().contains("_");
                fail(
                        arrayTask ? failure.job() + ": " + error : error + " for job " + failure.job(),
                        failure.refusal().advice());
            }
        }
    }

    /** Runs one subcommand. Its error, if it ends with one, is printed and does not end the session. */
    void attempt(Runnable subcommand) {
        int status = shell.run(_ -> {
            subcommand.run();
            return 0;
        });
        failed |= status != 0;
    }

    int status() {
        return failed ? 1 : 0;
    }
}
