package io.muster.core.audit;

/**
 * A change, in words. It is kept as text, so that the log reads the same whatever becomes of requests.
 *
 * @param action a verb and the kind of thing, like {@code cancel job}
 * @param subject the jobs, nodes or other things that it was done to
 * @param detail the values that were set; empty if the action says it all
 */
public record Deed(String action, String subject, String detail) {}
