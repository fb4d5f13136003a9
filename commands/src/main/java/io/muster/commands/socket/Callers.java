package io.muster.commands.socket;

import io.muster.core.user.Caller;
import io.muster.core.user.Identity;
import io.muster.core.user.UserDirectory;
import java.nio.file.attribute.UserPrincipal;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import jdk.net.UnixDomainPrincipal;

/** Learns from the kernel who is at the other end of a connection. Nothing that the stub says counts. */
final class Callers {
    private Callers() {}

    static Caller of(UnixDomainPrincipal peer, UserDirectory users) {
        long uid = idOf(peer.user());
        long gid = idOf(peer.group());
        Optional<UserDirectory.Login> login =
                users.user(peer.user().getName()).filter(found -> found.user().id() == uid);
        Identity group = users.group(peer.group().getName())
                .filter(found -> found.id() == gid)
                .orElseGet(() -> Identity.unnamed(gid));
        var groups = new LinkedHashSet<String>();
        groups.add(group.name());
        login.ifPresent(found -> found.groups().forEach(each -> groups.add(each.name())));
        Identity user = login.map(UserDirectory.Login::user).orElseGet(() -> Identity.unnamed(uid));
        return new Caller(user, group, List.copyOf(groups));
    }

    /**
     * The JDK gives out the kernel's id only as the hash code. The name alone will not do, since two ids may share
     * one.
     */
    private static long idOf(UserPrincipal principal) {
        return Integer.toUnsignedLong(principal.hashCode());
    }
}
