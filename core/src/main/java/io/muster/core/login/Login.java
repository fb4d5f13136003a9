package io.muster.core.login;

import java.util.List;

/**
 * A declared user.
 *
 * @param gid of the first group, which is named after the user unless it is one of {@link Logins#groups}
 * @param groups the further ones
 * @param sshKeys lines of {@code .pub} files
 */
public record Login(
        String name, int uid, int gid, List<String> groups, List<String> sshKeys, boolean sudo, String shell) {}
