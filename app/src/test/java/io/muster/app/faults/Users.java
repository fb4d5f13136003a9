package io.muster.app.faults;

import static io.muster.app.faults.World.MINUTE;
import static io.muster.app.faults.World.SECOND;

import io.muster.app.sim.PretendUsers;
import io.muster.commands.Commands;
import io.muster.commands.shell.Invocation;
import io.muster.commands.shell.MemoryTerminal;
import io.muster.commands.shell.Shell;
import io.muster.controller.Controller;
import io.muster.core.job.JobId;
import io.muster.core.user.Caller;
import io.muster.core.user.Identity;
import io.muster.core.value.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** People at the real sbatch, scancel and scontrol. Like the stub, they try again for a minute when no answer comes. */
final class Users {
    private static final List<String> SHAPES = List.of(
            "-c 2",
            "-c 4 --time=2",
            "-c 3 --no-requeue",
            "-N 2 --ntasks-per-node=3",
            "-N 3 --exclusive",
            "-p gpu --gres=gpu:3",
            "-p gpu -N 2 --gres=gpu:2");

    private final World world;
    private final Head head;
    private final PretendUsers directory = new PretendUsers();
    private final List<Witness.Submission> known = new ArrayList<>();
    private int submitted;
    private int busy;

    private record Answer(int status, String out) {}

    Users(Head head) {
        this.head = head;
        world = head.world;
    }

    boolean areDone() {
        return busy == 0;
    }

    void act() {
        if (known.isEmpty() || world.chance(0.8)) {
            submit();
            return;
        }
        Witness.Submission job = world.oneOf(known.subList(Math.max(0, known.size() - 4), known.size()));
        head.witness.meddledWith(job.id());
        String task = job.tasks() > 1 && world.chance(0.5) ? "_2" : "";
        run(world.oneOf(List.of("scancel ", "scontrol requeue ")) + job.id() + task, 0, _ -> {});
    }

    private void submit() {
        int requestId = ++submitted;
        String name = "submission" + requestId;
        int tasks = world.chance(0.2) ? 3 : 1;
        Witness.Submission parent = known.isEmpty() || world.chance(0.7) ? null : world.oneOf(known);
        JobId needs = parent != null && parent.tasks() == 1 && world.chance(0.6) ? parent.id() : null;
        String line = "sbatch --parsable --kill-on-invalid-dep=yes --time=600 -J " + name + " " + world.oneOf(SHAPES)
                + (tasks > 1 ? " --array=1-3%2" : "")
                + (parent == null ? "" : (needs == null ? " -d afterany:" : " -d afterok:") + parent.id())
                + " --wrap true";
        Consumer<String> printed = out -> {
            var submission = new Witness.Submission(new JobId(Long.parseLong(out.strip())), tasks, needs);
            known.add(submission);
            head.witness.printed(name, submission);
        };
        run(line, requestId, printed);
        if (world.strikes(Fault.REQUEST_REPEATED, name)) {
            world.after(world.between(0, 2 * SECOND), () -> run(line, requestId, printed));
        }
    }

    private void run(String line, long requestId, Consumer<String> printed) {
        world.note("user", line);
        busy++;
        tryUntil(world.now() + MINUTE, line, requestId, printed);
    }

    private void tryUntil(long deadline, String line, long requestId, Consumer<String> printed) {
        Optional<Answer> answer = head.dial()
                .flatMap(leader -> leader.serve(controller -> execute(controller, line, requestId)))
                .filter(_ -> !world.strikes(Fault.ANSWER_LOST, "user"));
        if (answer.isPresent() && answer.get().status == 0) {
            printed.accept(answer.get().out);
            busy--;
        } else if (world.now() < deadline && (answer.isEmpty() || world.chance(0.5))) {
            long again = world.has(Flaw.RETRY_NOT_RECOGNISED) ? requestId + 1000 : requestId;
            world.after(world.between(50, 5 * SECOND), () -> tryUntil(deadline, line, again, printed));
        } else {
            busy--;
        }
    }

    private Answer execute(Controller controller, String line, long requestId) {
        List<String> words = List.of(line.split(" "));
        Identity alice = directory.user("alice").orElseThrow().user();
        Invocation invocation = Invocation.of(
                        new Caller(alice, alice, List.of("alice")),
                        "/work",
                        words.getFirst(),
                        words.subList(1, words.size()))
                .withRequestId(requestId);
        var terminal = new MemoryTerminal(Bytes.EMPTY, "");
        int status = new Shell(invocation, terminal, controller, directory, head::clock).run(Commands.DISPATCH);
        return new Answer(status, terminal.output());
    }
}
