package io.muster.commands.allocation;

/** The commands that make a job. */
public enum Client {
    SBATCH("sbatch", "SBATCH", "Batch job submission failed"),
    SRUN("srun", "SLURM", "Unable to allocate resources"),
    SALLOC("salloc", "SALLOC", "Job submit/allocate failed"),
    QSUB("qsub", "PBS", "Job could not be started");

    private final String command;
    private final String variablePrefix;
    private final String failure;

    Client(String command, String variablePrefix, String failure) {
        this.command = command;
        this.variablePrefix = variablePrefix;
        this.failure = failure;
    }

    String command() {
        return command;
    }

    String variablePrefix() {
        return variablePrefix;
    }

    /** How Slurm's command of this name opens a refusal. */
    String failure() {
        return failure;
    }
}
