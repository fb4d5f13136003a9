package io.muster.agent.login;

import io.muster.core.login.Directory;
import io.muster.core.login.Login;
import io.muster.core.login.LoginGroup;
import io.muster.core.login.Logins;
import io.muster.core.value.BadInputException;
import io.muster.protocol.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The users of a machine that Muster has made. It keeps a record of what it has done, so that it does only what is new
 * and removes only its own, and may be cut short anywhere. A clash is a {@link BadInputException}, and changes nothing.
 */
public final class MachineLogins {
    private static final String RECORD = "logins.json";
    private static final Path SKELETON = Path.of("/etc/skel");
    private static final Path SUDOERS = Path.of("/etc/sudoers.d/muster");

    /** That of ec2-user, ubuntu, azureuser and their like. */
    private static final String IMAGE_USER = "1000";

    private final Path record;

    /**
     * What has been done.
     *
     * @param made the users that were not there before
     * @param directory the one that sssd runs for
     */
    private record Done(
            boolean head,
            Logins logins,
            Set<String> made,
            @Nullable Directory directory) {}

    private MachineLogins(Path folder) {
        record = folder.resolve(RECORD);
    }

    /** Only a machine's boot calls this. The folder is the boot's own, which only root can read. */
    public static MachineLogins takeCharge(Path folder, boolean head) throws IOException {
        var machine = new MachineLogins(folder);
        if (!Files.exists(machine.record)) {
            machine.note(new Done(head, Logins.NONE, Set.of(), null));
        }
        return machine;
    }

    /** Nothing on a machine that Muster has not booted. */
    public static Optional<MachineLogins> keptIn(Path folder) {
        return Optional.of(new MachineLogins(folder)).filter(machine -> Files.exists(machine.record));
    }

    /** Looks for clashes, and changes nothing. */
    public void check(Logins wanted) throws IOException {
        Census.take(wanted).refuseClashes(leaving(done(), wanted));
    }

    /** Brings all but the directory into line. */
    public void declare(Logins wanted) throws IOException {
        Done done = done();
        if (done.logins().equals(wanted)) {
            return;
        }
        check(wanted);
        dismiss(done, wanted);
        Census census = Census.take(wanted);
        var made = new TreeSet<>(done.made());
        made.removeAll(leaving(done, wanted));
        wanted.users().stream()
                .map(Login::name)
                .filter(name -> census.account(name).isEmpty())
                .forEach(made::add);
        note(new Done(done.head(), done.logins(), made, done.directory()));

        writeSkeleton(done.logins().homeFiles(), wanted.homeFiles());
        for (LoginGroup group : census.missingGroups()) {
            Programs.run("groupadd", "--gid", String.valueOf(group.gid()), group.name());
        }
        for (Login user : wanted.users()) {
            if (census.account(user.name()).isEmpty() || !done.logins().users().contains(user)) {
                admit(user, census.account(user.name()), made.contains(user.name()));
            }
        }
        writeSudoers(wanted.users());
        if (done.head() && !wanted.homeFiles().equals(done.logins().homeFiles())) {
            seed(wanted);
        }
        note(new Done(done.head(), wanted, made, done.directory()));
    }

    /** Null ends the use of a directory. The password is empty for an anonymous one. */
    public void follow(@Nullable Directory directory, String password) throws IOException {
        Done done = done();
        if (directory != null) {
            Sssd.start(directory, password, done.head(), !directory.equals(done.directory()));
        } else if (done.directory() != null) {
            Sssd.stop();
        }
        note(new Done(done.head(), done.logins(), done.made(), directory));
    }

    /** Their homes stay. Jobs that they still run go on. */
    private static void dismiss(Done done, Logins wanted) throws IOException {
        var gone = new TreeSet<>(done.made());
        gone.addAll(names(done.logins()));
        gone.removeAll(names(wanted));
        for (List<String> entry : Programs.entries("passwd", List.copyOf(gone))) {
            Account account = Account.of(entry);
            if (Files.isDirectory(Path.of(account.home()))) {
                Programs.taskAs(account, "Removing the SSH keys of " + account.name(), "keys", List.of());
            }
            if (done.made().contains(account.name())) {
                Programs.run("userdel", "--force", account.name());
            }
        }
    }

    /** A user that the image has keeps the groups that it came with. */
    private static void admit(Login user, Optional<Account> existing, boolean ours) throws IOException {
        String gid = "--gid=" + user.gid();
        String shell = "--shell=" + user.shell();
        String groups = String.join(",", user.groups());
        Account declared = Account.of(user);
        if (existing.isEmpty()) {
            // With the usual "!" for a password, sshd may take the account for locked.
            Programs.run(
                    "useradd",
                    "--uid=" + user.uid(),
                    gid,
                    shell,
                    "--groups",
                    groups,
                    "--home-dir",
                    declared.home(),
                    "--no-create-home",
                    "--no-log-init",
                    "--password=*",
                    user.name());
        } else if (ours) {
            Programs.run("usermod", gid, shell, "--groups", groups, user.name());
        } else {
            Programs.run("usermod", gid, shell, "--append", "--groups", groups, user.name());
        }
        Account account = existing.orElse(declared);
        if (!Files.exists(Path.of(account.home()))) {
            Programs.task(
                    "Making " + account.home(),
                    "home",
                    account.home(),
                    String.valueOf(user.uid()),
                    String.valueOf(user.gid()));
        }
        Programs.taskAs(account, "Writing the SSH keys of " + user.name(), "keys", user.sshKeys());
    }

    private static void writeSkeleton(Map<String, String> before, Map<String, String> files) throws IOException {
        for (String path : before.keySet()) {
            if (!files.containsKey(path)) {
                Files.deleteIfExists(SKELETON.resolve(path));
            }
        }
        for (Map.Entry<String, String> file : files.entrySet()) {
            String mode = file.getValue().startsWith("#!") ? "rwxr-xr-x" : "rw-r--r--";
            var _ = Programs.write(SKELETON.resolve(file.getKey()), file.getValue(), mode);
        }
    }

    /** By id, since sudo would take a name in capitals for an alias. */
    private static void writeSudoers(List<Login> users) throws IOException {
        String rules = users.stream()
                .filter(Login::sudo)
                .map(user -> "#%d ALL=(ALL:ALL) NOPASSWD: ALL # %s\n".formatted(user.uid(), user.name()))
                .collect(Collectors.joining());
        if (rules.isEmpty()) {
            Files.deleteIfExists(SUDOERS);
        } else {
            var _ = Programs.write(SUDOERS, rules, "r--r-----");
        }
    }

    /** Homes that are older than a file get it too, unless they have one of that name. */
    private static void seed(Logins wanted) throws IOException {
        var owners = new TreeSet<>(names(wanted));
        owners.add(IMAGE_USER);
        for (List<String> entry : Programs.entries("passwd", List.copyOf(owners))) {
            Account account = Account.of(entry);
            if (Files.isDirectory(Path.of(account.home()))) {
                Programs.taskAs(
                        account,
                        "Putting homeFiles in " + account.home(),
                        "seed",
                        List.copyOf(wanted.homeFiles().keySet()));
            }
        }
    }

    private static Set<String> leaving(Done done, Logins wanted) {
        var leaving = new TreeSet<>(done.made());
        leaving.removeAll(names(wanted));
        return leaving;
    }

    private static Set<String> names(Logins logins) {
        return logins.users().stream().map(Login::name).collect(Collectors.toSet());
    }

    private Done done() throws IOException {
        return Json.decode(Files.readAllBytes(record), Done.class);
    }

    private void note(Done done) throws IOException {
        var _ = Programs.write(record, new String(Json.encode(done), StandardCharsets.UTF_8), "rw-------");
    }
}
