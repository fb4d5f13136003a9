package io.muster.agent.login;

import io.muster.core.login.Login;
import java.util.List;

/** A user's line of {@code passwd}. */
record Account(String name, long uid, long gid, String home, String shell) {
    static Account of(List<String> fields) {
        return new Account(
                fields.get(0),
                Long.parseLong(fields.get(2)),
                Long.parseLong(fields.get(3)),
                fields.get(5),
                fields.get(6));
    }

    static Account of(Login user) {
        return new Account(user.name(), user.uid(), user.gid(), "/home/" + user.name(), user.shell());
    }
}
