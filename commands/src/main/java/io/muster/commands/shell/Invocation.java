package io.muster.commands.shell;

import io.muster.core.job.ProcessLimit;
import io.muster.core.user.Caller;
import io.muster.core.value.BadInputException;
import io.muster.core.value.Bytes;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;

/**
 * One run of a command, as the stub sent it.
 *
 * @param name the command's name, without its folder
 * @param rawArguments byte for byte, for those that are passed on to a job
 * @param rawEnvironment NAME=value entries, each ending in NUL
 * @param requestId random, and the same when the stub tries again
 * @param interactive whether stderr is a terminal
 * @param resumeNote what an earlier try left with {@link Terminal#resumable}; empty on the first
 */
@RecordBuilder
public record Invocation(
        String name,
        List<Bytes> rawArguments,
        Bytes rawEnvironment,
        String folder,
        int umask,
        List<ProcessLimit> limits,
        long session,
        long requestId,
        boolean interactive,
        String resumeNote,
        Caller caller)
        implements InvocationBuilder.With {

    /** A call with no environment, from a process that is not at a terminal. */
    public static Invocation of(Caller caller, String folder, String name, List<String> arguments) {
        List<Bytes> raw = arguments.stream().map(Bytes::ofUtf8).toList();
        return new Invocation(name, raw, Bytes.EMPTY, folder, 0b000_010_010, List.of(), 0, 0, false, "", caller);
    }

    /** The caller's working folder. If it has been deleted, only the commands that ask for it fail. */
    @Override
    public String folder() {
        if (folder.isEmpty()) {
            throw new BadInputException("getcwd failed: No such file or directory");
        }
        return folder;
    }

    public List<String> arguments() {
        return rawArguments.stream().map(Bytes::utf8).toList();
    }
}
