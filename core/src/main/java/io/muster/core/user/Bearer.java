package io.muster.core.user;

/**
 * Whom a token stands for.
 *
 * @param ordinary it was asked for on a compute node, and so carries no administrator's rights
 */
public record Bearer(Identity user, boolean ordinary) {}
