package io.muster.app.boot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.agent.login.MachineLogins;
import io.muster.config.ClusterFile;
import io.muster.config.Machine;
import io.muster.core.login.Logins;
import io.muster.core.node.NodeSpec;
import io.muster.core.value.MemorySize;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The program that {@link UsersTest} runs as the first process of a test's machine, with the system's real tools. */
final class UsersScene {
    private static final String KEY = "ssh-ed25519 AAAAk $(touch /home/ran) 'a' \"b\" \\n %s";

    private static final String FIRST = """
            users:
              - name: ann.t
                uid: 20001
                groups: [{name: optics, gid: 30001}, video]
                sudo: true
                sshKeys:
                  - %s
              - {name: ALL, uid: 20002, gid: 30001, shell: /bin/sh}
            homeFiles: {demo/run.sh: "#!/bin/sh\\necho pi"}
            """.formatted(KEY);

    private final MachineLogins machine;

    private UsersScene(MachineLogins machine) {
        this.machine = machine;
    }

    static void main() throws IOException {
        assertThat(ProcessHandle.current().pid())
                .as("the first process of a test's machine")
                .isOne();
        Path folder = Files.createDirectory(Path.of("/run/boot"));
        assertThat(MachineLogins.keptIn(folder)).isEmpty();
        var scene = new UsersScene(MachineLogins.takeCharge(folder, true));
        scene.usersAreMadeWithTheirHomes();
        scene.clashesAreAllNamedAndChangeNothing();
        scene.aChangeSparesWhatUsersHaveDone();
        scene.onlyRootCanReadTheDirectorysPassword();
    }

    private void usersAreMadeWithTheirHomes() throws IOException {
        machine.declare(read(FIRST.replace(KEY, "ssh-rsa AAAAearlier")));
        machine.declare(read(FIRST));

        assertThat(sh("id ann.t; getent passwd ALL"))
                .contains(
                        "uid=20001(ann.t) gid=20001(ann.t)",
                        "30001(optics)",
                        "(video)",
                        ":20002:30001::/home/ALL:/bin/sh");
        assertThat(sh("cd /home/ann.t; stat -c '%a %U' . .ssh/authorized_keys demo/run.sh; demo/run.sh"))
                .isEqualTo("700 ann.t\n600 ann.t\n755 ann.t\npi");
        assertThat(sh("cat /home/ann.t/.ssh/authorized_keys")).isEqualTo(KEY + " (from cluster.yaml)");
        assertThat(sh("cat /etc/sudoers.d/muster")).startsWith("#20001 ALL=").hasLineCount(1);
        assertThat(sh("su -c 'demo/run.sh' - $(id -nu 1000)")).isEqualTo("pi");
        assertThat(Path.of("/home/ran")).doesNotExist();
    }

    private void clashesAreAllNamedAndChangeNothing() throws IOException {
        String before = sh("useradd -l -u 20009 -s /bin/bash stray; mkdir /home/squat; cat /etc/passwd /etc/group");

        assertThatThrownBy(() -> machine.declare(read("""
                        users:
                          - {name: daemon, uid: 20003}
                          - {name: cy, uid: 20009, gid: 20010, groups: [{name: video, gid: 30002}, {name: new, gid: 30001}]}
                          - {name: squat, uid: 20004}
                        """)))
                .hasMessageContainingAll(
                        "daemon exists with the uid 1, not 20003",
                        "The uid 20009 of cy belongs to stray",
                        "The group video exists with the gid",
                        "The gid 30001 of the group new belongs to optics",
                        "/home/squat belongs to the uid 0");
        assertThat(sh("cat /etc/passwd /etc/group")).isEqualTo(before);
    }

    private void aChangeSparesWhatUsersHaveDone() throws IOException {
        sh("cd /home/ann.t; echo 'ssh-rsa AAAAown' >>.ssh/authorized_keys; echo mine >demo/run.sh");
        sh("chmod 500 /home/ALL");

        machine.declare(read("""
                users:
                  - {name: ALL, uid: 20002, gid: 30001, sshKeys: ssh-rsa AAAAunwritable}
                  - {name: ann.t, uid: 20001, sshKeys: ssh-ed25519 AAAAnew}
                  - {name: stray, uid: 20009, sshKeys: ssh-rsa AAAAs}
                homeFiles: {demo/run.sh: other, notes: new}
                """));

        assertThat(sh("cd /home/ann.t; id -Gn ann.t; cat .ssh/authorized_keys demo/run.sh notes"))
                .isEqualTo("ann.t\nssh-rsa AAAAown\nssh-ed25519 AAAAnew (from cluster.yaml)\nmine\nnew");
        assertThat(Path.of("/etc/sudoers.d/muster")).doesNotExist();
        machine.declare(Logins.NONE);
        assertThat(
                        sh(
                                "getent passwd ann.t ALL stray | cut -d: -f1; cat /home/{ann.t,stray}/.ssh/authorized_keys; ls /home/ALL"))
                .isEqualTo("stray\nssh-rsa AAAAown\n\ndemo");
    }

    private void onlyRootCanReadTheDirectorysPassword() throws IOException {
        Logins logins =
                read("directory: {uris: dc1, base: corp.test, bindUser: cn=r, passwordFile: /p, filter: memberOf=x}");

        machine.follow(logins.directory(), "p4$$ 'word");
        machine.follow(logins.directory(), "p4$$ 'word");

        assertThat(sh("stat -c '%a %U' /etc/sssd/sssd.conf; cat /etc/sssd/sssd.conf"))
                .startsWith("600 root")
                .contains(
                        "ldap_uri = ldaps://dc1\n",
                        "ldap_default_authtok = p4$$ 'word\n",
                        "access_provider = ldap\n",
                        "ldap_id_mapping = true");
        assertThat(sh("cat /run/own/calls"))
                .contains("install sssd-ldap", "pam-auth-update --enable mkhomedir")
                .containsOnlyOnce("systemctl restart sssd");
        assertThat(sh("su -c true - stray; tail -n 1 /home/stray/.ssh/authorized_keys"))
                .startsWith("ssh-ed25519 ");
        machine.follow(null, "");
        assertThat(Path.of("/etc/sssd/sssd.conf")).doesNotExist();
    }

    private static Logins read(String file) {
        return ClusterFile.parse("c.yaml", file.getBytes(UTF_8), new Machine(NodeSpec.of("n", 1, new MemorySize(1))))
                .settings()
                .logins();
    }

    private static String sh(String script) throws IOException {
        return new String(
                        new ProcessBuilder("bash", "-c", script)
                                .redirectErrorStream(true)
                                .start()
                                .getInputStream()
                                .readAllBytes(),
                        UTF_8)
                .strip();
    }
}
