package io.muster.core.user;

import java.util.List;
import java.util.Optional;

/** The system's name service. Any call may be slow, so the writer never makes one. */
public interface UserDirectory {
    /** Finds a user by name, or else by an id in digits. */
    Optional<Login> user(String nameOrId);

    /** Finds a group by name, or else by an id in digits. */
    Optional<Identity> group(String nameOrId);

    /** A user's entry; {@code groups} includes the primary one. */
    record Login(Identity user, Identity group, List<Identity> groups, String home, String shell, String fullName) {
        public Login(Identity user, Identity group, List<Identity> groups, String home, String shell) {
            this(user, group, groups, home, shell, "");
        }

        /** One that runs commands, even for a user who may not log in. */
        public String usableShell() {
            return shell.isEmpty() || shell.endsWith("/nologin") || shell.endsWith("/false") ? "/bin/sh" : shell;
        }
    }
}
