package io.muster.app;

import io.muster.agent.login.MachineLogins;
import io.muster.cloud.CloudException;
import io.muster.cloud.Secrets;
import io.muster.core.login.Directory;
import io.muster.core.login.Logins;
import io.muster.core.value.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The controller's part in keeping users. It alone reads the directory's password, so no node needs a right to it that
 * its jobs would share. Its own machine is changed only if Muster has made that.
 */
final class HeadLogins {
    private final Home home;
    private final Map<Directory, String> passwords = new ConcurrentHashMap<>();

    HeadLogins(Home home) {
        this.home = home;
    }

    /** Throws {@link BadInputException} if the file could not be honoured here. */
    void check(Logins logins) throws IOException {
        Optional<MachineLogins> machine = MachineLogins.keptIn(NodeBoot.folder(home));
        if (machine.isPresent()) {
            machine.get().check(logins);
            if (logins.directory() != null) {
                var _ = read(logins.directory());
            }
        }
    }

    /** Also has the password read anew. */
    synchronized void apply(Logins logins) throws IOException {
        passwords.clear();
        Optional<MachineLogins> machine = MachineLogins.keptIn(NodeBoot.folder(home));
        if (machine.isPresent()) {
            machine.get().declare(logins);
            machine.get().follow(logins.directory(), logins.directory() == null ? "" : password(logins.directory()));
        }
    }

    /** Empty for a directory that is read anonymously. */
    String password(Directory directory) {
        return passwords.computeIfAbsent(directory, HeadLogins::read);
    }

    private static String read(Directory directory) {
        if (directory.bindUser().isEmpty()) {
            return "";
        }
        String source = directory.passwordSecret() + directory.passwordFile();
        String password;
        try {
            password = (directory.passwordFile().isEmpty() ? Secrets.read(source) : readFile(Path.of(source))).strip();
        } catch (CloudException | IOException e) {
            throw new BadInputException(
                    "Cannot read the directory's password from %s. Check that it exists and that the controller may read it: %s"
                            .formatted(source, e.getMessage()));
        }
        if (!password.matches("\\P{Cntrl}+")) {
            throw new BadInputException("%s must hold the directory's password alone, on one line.".formatted(source));
        }
        return password;
    }

    private static String readFile(Path file) throws IOException {
        if (!PosixFilePermissions.toString(Files.getPosixFilePermissions(file)).endsWith("------")) {
            throw new BadInputException(
                    "Other users can get at the directory's password. Run: chmod 600 " + UserFiles.quote(file));
        }
        return Files.readString(file).replaceFirst("^\uFEFF", "");
    }
}
