package io.muster.config;

import io.muster.core.login.Login;
import io.muster.core.login.LoginGroup;
import io.muster.core.login.Logins;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.snakeyaml.engine.v2.nodes.MappingNode;

/** Reads {@code users}, {@code homeFiles} and {@code directory}. */
final class LoginsReader {
    private static final List<String> KEYS = List.of("name", "uid", "gid", "groups", "sshKeys", "sudo", "shell");
    private static final String NAME = "[A-Za-z_][\\w.-]{0,31}";
    private static final String NAME_ADVICE = "up to 32 letters, digits, '_', '-' and '.', with a letter first";
    private static final String SSH_KEY = "(ssh|ecdsa|sk)-[\\w.@-]+ +AAAA[A-Za-z0-9+/]+=*([ \t]\\P{Cntrl}*)?";

    /** The image's own user has 1000, and the system those below. */
    private static final int FIRST_UID = 1001;

    private static final int NOBODY = 65_534;

    private final List<Login> users = new ArrayList<>();
    private final Map<String, LoginGroup> groups = new LinkedHashMap<>();

    private LoginsReader() {}

    static Logins read(Section file) {
        var reader = new LoginsReader();
        List<Value> entries = file.find("users").map(Value::items).orElse(List.of());
        entries.forEach(entry -> reader.add(new Section(entry, KEYS)));
        file.find("users").ifPresent(reader::checkGroups);
        return new Logins(
                List.copyOf(reader.users),
                List.copyOf(reader.groups.values()),
                file.find("homeFiles")
                        .map(files -> files.pairs(LoginsReader::homePath, text -> text.text() + "\n"))
                        .orElse(Map.of()),
                file.find("directory").map(DirectoryReader::read).orElse(null));
    }

    private void add(Section entry) {
        String name = entry.require("name").matching(NAME, NAME_ADVICE);
        int uid = id(entry.require("uid"), FIRST_UID);
        for (Login earlier : users) {
            entry.refuse("name", earlier.name().equals(name), "%s is declared twice. Keep one entry.".formatted(name));
            entry.refuse(
                    "uid",
                    earlier.uid() == uid,
                    "%d is also the uid of %s. Give each user their own.".formatted(uid, earlier.name()));
        }
        entry.refuse("name", name.equals("root"), "root is the machine's own. Give a user 'sudo: true' instead.");
        users.add(new Login(
                name,
                uid,
                entry.find("gid").map(gid -> id(gid, 100)).orElse(uid),
                entry.find("groups").map(this::memberships).orElse(List.of()),
                entry.find("sshKeys").stream()
                        .flatMap(keys -> keys.oneOrMore().stream())
                        .map(LoginsReader::sshKey)
                        .toList(),
                entry.find("sudo").map(Value::flag).orElse(false),
                entry.find("shell")
                        .map(shell -> shell.matching("(/[\\w.+-]+)+", "a program's whole path, like /bin/zsh"))
                        .orElse("/bin/bash")));
    }

    private static int id(Value value, int least) {
        int id = value.number(least, Integer.MAX_VALUE);
        if (id == NOBODY || id == NOBODY + 1) {
            throw value.error("%d stands for nobody. Choose another id.".formatted(id));
        }
        return id;
    }

    /** The value is not repeated, since it may be the private key. */
    private static String sshKey(Value value) {
        if (!value.text().matches(SSH_KEY)) {
            throw value.error("This is not a public key. Write the one line of a .pub file, like ssh-ed25519 AAAA...");
        }
        return value.text();
    }

    private List<String> memberships(Value value) {
        var names = new ArrayList<String>();
        for (Value item : value.oneOrMore()) {
            if (item.node() instanceof MappingNode) {
                names.add(pin(new Section(item, List.of("name", "gid"))));
            } else {
                names.addAll(item.allMatching(NAME, NAME_ADVICE));
            }
        }
        names.forEach(name -> groups.computeIfAbsent(name, LoginGroup::named));
        return names.stream().distinct().toList();
    }

    private String pin(Section entry) {
        var group =
                new LoginGroup(entry.require("name").matching(NAME, NAME_ADVICE), id(entry.require("gid"), 100), true);
        LoginGroup earlier = groups.put(group.name(), group);
        if (earlier != null && earlier.pinned() && earlier.gid() != group.gid()) {
            throw entry.require("gid")
                    .error("Group %s has the gid %d further up. Give it one.".formatted(group.name(), earlier.gid()));
        }
        return group.name();
    }

    private void checkGroups(Value value) {
        for (Login user : users) {
            boolean ownGroup = users.stream()
                            .filter(other -> other.gid() == user.gid())
                            .findFirst()
                            .orElseThrow()
                            .equals(user)
                    && groups.values().stream().noneMatch(group -> group.pinned() && group.gid() == user.gid());
            LoginGroup namesake = groups.get(user.name());
            if (ownGroup && namesake != null && namesake.pinned()) {
                throw value.error("%1$s's own group has the gid %2$d, but the group %1$s has %3$d. Make them agree."
                        .formatted(user.name(), user.gid(), namesake.gid()));
            }
            if (ownGroup && namesake != null) {
                groups.put(user.name(), new LoginGroup(user.name(), user.gid(), true));
            }
        }
        var names = new LinkedHashMap<Integer, String>();
        for (LoginGroup group : groups.values()) {
            String other = names.put(group.gid(), "the group " + group.name());
            if (other == null && !group.pinned()) {
                other = users.stream()
                        .filter(user -> user.gid() == group.gid())
                        .map(user -> "the user " + user.name())
                        .findFirst()
                        .orElse(null);
            }
            if (other != null) {
                throw value.error(
                        "The group %1$s would share the gid %2$d with %3$s. Write {name: %1$s, gid: N} with a free id."
                                .formatted(group.name(), group.gid(), other));
            }
        }
    }

    private static String homePath(Value key) {
        return key.matching("(?!(.*/)?\\.\\.?(/|$))[\\w.+-]+(/[\\w.+-]+)*", "a path within the home, like demo/run.sh");
    }
}
