package io.muster.core.user;

import java.util.List;

/**
 * Who makes a request, as the kernel named them.
 *
 * @param group the group that the calling process runs under, which a job inherits
 * @param groups the names of all the user's groups, for access lists
 * @param ordinary has no administrator's rights whoever it is, because only a compute node vouches for it
 * @param way for the audit log
 */
public record Caller(Identity user, Identity group, List<String> groups, boolean ordinary, Way way) {
    public static final Caller ROOT = new Caller(Identity.ROOT, Identity.ROOT, List.of("root"));

    public Caller(Identity user, Identity group, List<String> groups) {
        this(user, group, groups, false);
    }

    public Caller(Identity user, Identity group, List<String> groups, boolean ordinary) {
        this(user, group, groups, ordinary, Way.COMMAND);
    }

    public Caller by(Way changed) {
        return new Caller(user, group, groups, ordinary, changed);
    }
}
