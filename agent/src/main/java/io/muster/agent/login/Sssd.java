package io.muster.agent.login;

import io.muster.core.login.Directory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.stream.Collectors;

/** Has a machine take users from a directory. */
final class Sssd {
    private static final Path CONFIGURATION = Path.of("/etc/sssd/sssd.conf");
    private static final Path FIRST_LOGIN = Path.of("/etc/profile.d/muster-ssh-key.sh");

    /** sshd goes by the first value that it reads, and cloud-init's file has the number 50. */
    private static final Path PASSWORD_LOGINS = Path.of("/etc/ssh/sshd_config.d/10-muster.conf");

    private Sssd() {}

    /** Only the head lets users in by their password. {@code afresh} restarts what may not have started last time. */
    static void start(Directory directory, String password, boolean head, boolean afresh) throws IOException {
        if (afresh) {
            Programs.task("Installing sssd", "install_sssd");
        }
        if (head) {
            var _ = Programs.write(PASSWORD_LOGINS, "PasswordAuthentication yes\n", "rw-r--r--");
        }
        if (directory.generateSshKeys()) {
            var _ = Programs.write(FIRST_LOGIN, Programs.resource("first-login.sh"), "rw-r--r--");
        } else {
            Files.deleteIfExists(FIRST_LOGIN);
        }
        if (Programs.write(CONFIGURATION, configuration(directory, password), "rw-------") || afresh) {
            Programs.task("Starting sssd", "start_sssd");
        }
    }

    static void stop() throws IOException {
        Files.deleteIfExists(PASSWORD_LOGINS);
        Files.deleteIfExists(FIRST_LOGIN);
        Files.deleteIfExists(CONFIGURATION);
        Programs.task("Stopping sssd", "stop_sssd");
    }

    static String configuration(Directory directory, String password) {
        var domain = new LinkedHashMap<String, String>();
        domain.put("id_provider", "ldap");
        domain.put("ldap_uri", String.join(",", directory.uris()));
        domain.put("ldap_search_base", directory.base());
        domain.put("ldap_schema", directory.schema());
        domain.put("ldap_id_mapping", String.valueOf(directory.schema().equals("ad")));
        domain.put("ldap_referrals", "false");
        domain.put("ldap_default_bind_dn", directory.bindUser());
        domain.put("ldap_default_authtok", password);
        domain.put("ldap_tls_cacert", directory.caFile());
        domain.put("ldap_tls_reqcert", directory.verify());
        domain.put("access_provider", directory.filter().isEmpty() ? "permit" : "ldap");
        domain.put("ldap_access_filter", directory.filter());
        domain.put("cache_credentials", "true");
        domain.put("use_fully_qualified_names", "false");
        domain.put("fallback_homedir", "/home/%u");
        domain.put("default_shell", "/bin/bash");
        domain.putAll(directory.sssd());
        return """
                # Written by Muster from cluster.yaml.
                [sssd]
                services = nss, pam
                domains = default

                [domain/default]
                """
                + domain.entrySet().stream()
                        .filter(option -> !option.getValue().isEmpty())
                        .map(option -> option.getKey() + " = " + option.getValue() + "\n")
                        .collect(Collectors.joining());
    }
}
