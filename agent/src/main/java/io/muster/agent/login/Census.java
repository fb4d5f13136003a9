package io.muster.agent.login;

import io.muster.core.login.Login;
import io.muster.core.login.LoginGroup;
import io.muster.core.login.Logins;
import io.muster.core.value.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What a machine has already under the names and ids that a file declares. */
record Census(Logins wanted, List<Account> accounts, List<LoginGroup> groups) {
    static Census take(Logins wanted) throws IOException {
        List<String> users = wanted.users().stream()
                .flatMap(user -> Stream.of(user.name(), String.valueOf(user.uid())))
                .toList();
        List<String> groups = groupsOf(wanted).stream()
                .flatMap(group -> Stream.of(group.name(), String.valueOf(group.gid())))
                .toList();
        return new Census(
                wanted,
                Programs.entries("passwd", users).stream().map(Account::of).toList(),
                Programs.entries("group", groups).stream()
                        .map(fields -> new LoginGroup(fields.get(0), (int) Long.parseLong(fields.get(2)), true))
                        .toList());
    }

    Optional<Account> account(String name) {
        return accounts.stream().filter(each -> each.name().equals(name)).findFirst();
    }

    /** A first group that the file does not name may be one of the image's, such as {@code users}. */
    List<LoginGroup> missingGroups() {
        return groupsOf(wanted).stream()
                .filter(group -> named(group).isEmpty())
                .filter(group ->
                        wanted.groups().contains(group) || numbered(group).isEmpty())
                .toList();
    }

    /**
     * Throws {@link BadInputException} with every clash.
     *
     * @param leaving the users that are about to be removed, with their own groups
     */
    void refuseClashes(Set<String> leaving) throws IOException {
        var clashes = new ArrayList<String>();
        for (Login user : wanted.users()) {
            for (Account other : accounts) {
                if (other.name().equals(user.name()) && other.uid() != user.uid()) {
                    clashes.add("%s exists with the uid %d, not %d. Declare that uid, or choose another name."
                            .formatted(user.name(), other.uid(), user.uid()));
                } else if (other.uid() == user.uid()
                        && !other.name().equals(user.name())
                        && !leaving.contains(other.name())) {
                    clashes.add("The uid %d of %s belongs to %s. Choose another."
                            .formatted(user.uid(), user.name(), other.name()));
                }
            }
            Path home = Path.of(Account.of(user).home());
            if (account(user.name()).isEmpty() && Files.exists(home) && ownerOf(home) != user.uid()) {
                clashes.add("%s belongs to the uid %d, not %d. Declare that uid, or move the folder away."
                        .formatted(home, ownerOf(home), user.uid()));
            }
        }
        groupsOf(wanted).forEach(group -> clashOf(group, leaving).ifPresent(clashes::add));
        if (!clashes.isEmpty()) {
            throw new BadInputException("The declared users clash with this machine's. " + String.join(" ", clashes));
        }
    }

    private Optional<String> clashOf(LoginGroup group, Set<String> leaving) {
        Optional<LoginGroup> namesake = named(group);
        boolean declared = wanted.groups().contains(group);
        if (!declared && numbered(group).isPresent()) {
            return Optional.empty();
        }
        if (namesake.isPresent()) {
            return namesake.filter(other -> group.pinned() && other.gid() != group.gid())
                    .map(other ->
                            "The group %s exists with the gid %d, not %d. Declare that gid, or choose another name."
                                    .formatted(group.name(), other.gid(), group.gid()));
        }
        return numbered(group)
                .filter(other -> !leaving.contains(other.name()))
                .map(other ->
                        "The gid %1$d of the group %2$s belongs to %3$s. Write {name: %2$s, gid: N} with a free id."
                                .formatted(group.gid(), group.name(), other.name()));
    }

    private Optional<LoginGroup> named(LoginGroup group) {
        return groups.stream()
                .filter(other -> other.name().equals(group.name()))
                .findFirst();
    }

    private Optional<LoginGroup> numbered(LoginGroup group) {
        return groups.stream().filter(other -> other.gid() == group.gid()).findFirst();
    }

    /** The declared groups, then the users' own. */
    private static List<LoginGroup> groupsOf(Logins logins) {
        var all = new ArrayList<>(logins.groups());
        for (Login user : logins.users()) {
            if (all.stream().noneMatch(group -> group.gid() == user.gid())) {
                all.add(new LoginGroup(user.name(), user.gid(), true));
            }
        }
        return all;
    }

    private static int ownerOf(Path file) throws IOException {
        return (Integer) Files.getAttribute(file, "unix:uid");
    }
}
