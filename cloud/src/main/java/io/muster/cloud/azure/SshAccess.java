package io.muster.cloud.azure;

import io.muster.cloud.head.Member;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** How a head is logged in to. A key that is made for it lasts until the cluster is deleted, as a kept home may. */
record SshAccess(Estate estate) {
    String publicKey() throws IOException, InterruptedException {
        if (!estate.settings().sshKey().isEmpty()) {
            return estate.settings().sshKey();
        }
        Path pub = Path.of(key() + ".pub");
        if (!Files.exists(pub) || Files.size(pub) == 0) {
            generate();
        }
        return Files.readString(pub).strip();
    }

    List<String> commandLine(String user, List<String> arguments) {
        Member head = Members.of(estate).stream()
                .filter(member -> member.isHead() && member.state() == Member.State.RUNNING)
                .findFirst()
                .orElseThrow(() -> Estate.mistake("The head node is not running. Start the cluster first."));
        var words = new ArrayList<>(List.of("ssh", "-l", user.isEmpty() ? Blueprint.ADMIN : user));
        words.addAll(List.of("-o", "StrictHostKeyChecking=accept-new"));
        words.addAll(List.of(
                "-o",
                "UserKnownHostsFile=\"%s\"".formatted(knownHosts().toString().replace("%", "%%"))));
        // A key that is named takes the place of the usual ones, which declared users need.
        if (Files.exists(key()) && (user.isEmpty() || user.equals(Blueprint.ADMIN))) {
            words.addAll(List.of("-i", key().toString()));
        }
        words.add(head.publicAddress().isEmpty() ? head.privateAddress() : head.publicAddress());
        words.addAll(arguments);
        return words;
    }

    /** The next head has another host key, and may get the same address. */
    void forgetHost() throws IOException {
        Files.deleteIfExists(knownHosts());
    }

    private void generate() throws IOException, InterruptedException {
        String advice = "Install OpenSSH's client, or give head.azure.sshKey.";
        Files.deleteIfExists(key());
        Process process;
        try {
            process = new ProcessBuilder(
                            "ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "muster", "-f", key().toString())
                    .redirectInput(new File("/dev/null"))
                    .redirectErrorStream(true)
                    .start();
        } catch (IOException _) {
            throw Estate.mistake("There is no ssh-keygen to make the head's key. " + advice);
        }
        String words = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
        if (process.waitFor() != 0) {
            throw Estate.mistake("ssh-keygen could not make the head's key (%s). %s".formatted(words, advice));
        }
    }

    private Path key() {
        return estate.notebook().folder().resolve("id_ed25519");
    }

    private Path knownHosts() {
        return estate.notebook().folder().resolve("known_hosts");
    }
}
