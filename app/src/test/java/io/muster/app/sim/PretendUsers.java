package io.muster.app.sim;

import io.muster.core.user.Identity;
import io.muster.core.user.UserDirectory;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** root, alice (1001, also in group physics), bob (1002) and first.last (1003). */
public final class PretendUsers implements UserDirectory {
    private static final Identity PHYSICS = new Identity(2000, "physics");
    private static final List<Identity> PEOPLE = List.of(
            Identity.ROOT, new Identity(1001, "alice"), new Identity(1002, "bob"), new Identity(1003, "first.last"));

    @Override
    public Optional<Login> user(String nameOrId) {
        return find(PEOPLE.stream(), nameOrId)
                .map(user -> new Login(
                        user,
                        user,
                        user.name().equals("alice") ? List.of(user, PHYSICS) : List.of(user),
                        "/home/" + user.name(),
                        "/bin/sh"));
    }

    @Override
    public Optional<Identity> group(String nameOrId) {
        return find(Stream.concat(PEOPLE.stream(), Stream.of(PHYSICS)), nameOrId);
    }

    private static Optional<Identity> find(Stream<Identity> known, String nameOrId) {
        return known.filter(each ->
                        each.name().equals(nameOrId) || Long.toString(each.id()).equals(nameOrId))
                .findFirst();
    }
}
