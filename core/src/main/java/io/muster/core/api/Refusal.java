package io.muster.core.api;

/** A no, with its cause and its fix as whole sentences. The code selects the line that Slurm would print. */
public record Refusal(ErrorCode code, String cause, String fix) {
    public String advice() {
        return fix.isEmpty() ? cause : cause + " " + fix;
    }
}
