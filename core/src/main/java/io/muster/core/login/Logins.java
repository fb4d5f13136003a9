package io.muster.core.login;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is the same on the head node and on every elastic node. It holds no secret.
 *
 * @param groups each group that a user is a member of, once
 * @param homeFiles the text of the files that a new home starts with, by their path within it
 */
public record Logins(
        List<Login> users,
        List<LoginGroup> groups,
        Map<String, String> homeFiles,
        @Nullable Directory directory) {
    public static final Logins NONE = new Logins(List.of(), List.of(), Map.of(), null);
}
