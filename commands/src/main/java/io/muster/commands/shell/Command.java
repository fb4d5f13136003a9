package io.muster.commands.shell;

/** One program that users run, such as {@code squeue}. Implementations keep no state between runs. */
@FunctionalInterface
public interface Command {
    /** Returns the exit status, or throws {@link CommandException}. */
    int run(Shell shell);
}
