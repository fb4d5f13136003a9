package io.muster.core.user;

import java.util.List;

/**
 * Who makes a request, as the kernel named them.
 *
 * @param group the group that the calling process runs under, which a job inherits
 * @param groups the names of all the user's groups, for access lists
 */
public record Caller(Identity user, Identity group, List<String> groups) {
    public static final Caller ROOT = new Caller(Identity.ROOT, Identity.ROOT, List.of("root"));
}
