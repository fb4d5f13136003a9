package io.muster.commands.pbs;

import io.muster.commands.allocation.Inbox;
import io.muster.commands.shell.Relay;
import io.muster.commands.shell.Shell;
import io.muster.core.job.Exit;
import io.muster.core.value.Bytes;
import io.muster.core.value.Signal;
import java.util.List;
import java.util.stream.Stream;

/** An srun that the caller's stub runs. Only an agent reaches a job's steps, and srun is served by one. */
final class SrunChild {
    private static final int SIGNALLED = 128;

    private SrunChild() {}

    static void start(Relay relay, List<String> words, List<Bytes> program, Bytes environment) {
        relay.run(
                0,
                Stream.concat(
                                Stream.concat(Stream.of("srun", "--quiet", "--mpi=none"), words.stream())
                                        .map(Bytes::ofUtf8),
                                program.stream())
                        .toList(),
                environment,
                "");
    }

    static Exit await(Shell shell, Inbox inbox) {
        while (true) {
            Inbox.Item item = inbox.next();
            if (item instanceof Inbox.FromStub(Relay.ChildEnded ended)) {
                if (!ended.failure().isEmpty()) {
                    throw shell.error("Cannot run srun: " + ended.failure(), "Put the cluster's commands on PATH.");
                }
                return ended.exit();
            }
            if (item instanceof Inbox.FromStub(Relay.Signalled(var signal))
                    && (signal.equals(Signal.HUP) || signal.equals(Signal.TERM))) {
                inbox.relay().signalChild(signal);
            }
        }
    }

    static int status(Exit exit) {
        return exit.signal() == 0 ? exit.status() : SIGNALLED + exit.signal();
    }
}
