package io.muster.portal.web;

import io.muster.core.api.Cluster;
import io.muster.core.user.Caller;
import io.muster.core.user.Identity;
import io.muster.core.user.UserDirectory.Login;
import io.muster.core.user.Way;
import java.util.List;
import java.util.Optional;

/** Someone who has proved who they are, with the role that they have at this moment. */
public record Visitor(Login login, Caller caller, Role role) {
    /** Nothing if the system does not know the user, or no longer does. */
    public static Optional<Visitor> named(String user, Backend backend) {
        return backend.users()
                .user(user)
                .filter(login -> login.user().name().equals(user))
                .map(login -> {
                    var caller = new Caller(
                                    login.user(),
                                    login.group(),
                                    login.groups().stream().map(Identity::name).toList())
                            .by(Way.PORTAL);
                    return new Visitor(login, caller, roleOf(caller, backend));
                });
    }

    public String name() {
        return login.user().name();
    }

    public long id() {
        return login.user().id();
    }

    /** Root, or whoever started it: those who have the controller's own rights anyway. */
    public static boolean ownsCluster(Caller caller, Cluster cluster) {
        return caller.user().id() == 0
                || caller.user().id() == cluster.about().administrator().id();
    }

    public static boolean isDeclaredViewer(Caller caller, Backend backend) {
        List<String> viewers = backend.settings().viewers();
        return viewers.contains(caller.user().name())
                || caller.groups().stream().anyMatch(group -> viewers.contains("@" + group));
    }

    private static Role roleOf(Caller caller, Backend backend) {
        Cluster cluster = backend.cluster();
        if (ownsCluster(caller, cluster)) {
            return Role.ADMINISTRATOR;
        }
        return switch (cluster.accounts().levelOf(caller.user().name())) {
            case ADMINISTRATOR -> Role.ADMINISTRATOR;
            case OPERATOR -> Role.OPERATOR;
            case NONE ->
                isDeclaredViewer(caller, backend)
                                || backend.site()
                                        .profile()
                                        .viewers()
                                        .contains(caller.user().name())
                        ? Role.VIEWER
                        : Role.USER;
        };
    }
}
