package io.muster.config;

import io.muster.core.login.Directory;
import io.muster.core.login.DirectoryBuilder;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Reads the {@code directory} section. Its values end up in sssd.conf, so each is one line. */
final class DirectoryReader {
    private static final String SECRET = "arn:aws[\\w-]*:secretsmanager:[\\w-]+:\\d{12}:secret:\\S+"
            + "|https://[\\w-]+\\.vault\\.[\\w.]+/secrets/[\\w-]+(/\\w+)?";

    private static final List<Key<DirectoryBuilder>> KEYS = List.of(
            new Key<>("schema", (to, value) -> to.schema(oneOf(value, "ad", "rfc2307", "rfc2307bis", "ipa"))),
            new Key<>("bindUser", (to, value) -> to.bindUser(line(value))),
            new Key<>("passwordSecret", (to, value) -> to.passwordSecret(secret(value))),
            new Key<>("passwordFile", (to, value) -> to.passwordFile(HooksReader.absolutePath(value))),
            new Key<>("caFile", (to, value) -> to.caFile(value.matching("/\\P{Cntrl}+", "a file's whole path"))),
            new Key<>("verify", (to, value) -> to.verify(oneOf(value, "hard", "demand", "try", "allow", "never"))),
            new Key<>("filter", (to, value) -> to.filter(line(value))),
            new Key<>("generateSshKeys", (to, value) -> to.generateSshKeys(value.flag())),
            new Key<>("sssd", (to, value) -> to.sssd(value.pairs(DirectoryReader::option, DirectoryReader::line))));

    private DirectoryReader() {}

    static Directory read(Value value) {
        var section = new Section(value, Key.names(KEYS, "uris", "base"));
        DirectoryBuilder builder =
                DirectoryBuilder.builder(Directory.at(uris(section.require("uris")), base(section.require("base"))));
        section.applyTo(builder, KEYS);
        Directory directory = builder.build();
        boolean secret = !directory.passwordSecret().isEmpty();
        boolean file = !directory.passwordFile().isEmpty();
        section.refuse("passwordFile", secret, "passwordSecret says where the password is already. Keep one of them.");
        section.refuse("bindUser", !secret && !file, "Its password is missing. Add passwordSecret or passwordFile.");
        if (secret || file) {
            var _ = section.require("bindUser");
        }
        return directory;
    }

    private static List<String> uris(Value value) {
        List<String> uris = value.allMatching(
                "(ldaps?://)?([\\w.-]+|\\[[\\p{XDigit}:]+])(:\\d{1,5})?/?", "a server, like ldaps://ldap.example.org");
        if (uris.isEmpty()) {
            throw value.error("No server is named. Write one like ldaps://ldap.example.org.");
        }
        return uris.stream()
                .map(uri -> uri.contains("://") ? uri : "ldaps://" + uri)
                .toList();
    }

    private static String base(Value value) {
        if (value.text().contains("=")) {
            return line(value);
        }
        return Arrays.stream(value.matching("[\\w-]+(\\.[\\w-]+)*", "dc=example,dc=org or example.org")
                        .split("\\."))
                .map(part -> "DC=" + part)
                .collect(Collectors.joining(","));
    }

    /** The value is not repeated, since it may be the password itself. */
    private static String secret(Value value) {
        if (!value.text().matches(SECRET)) {
            throw value.error(
                    "This names no secret. Write the ARN of one in Secrets Manager, or the URL of one in Key Vault.");
        }
        return value.text();
    }

    private static String option(Value key) {
        if (key.text().equals("ldap_default_authtok")) {
            throw key.error("Every user could read a password here. Use passwordSecret or passwordFile.");
        }
        return key.matching("[a-z][a-z0-9_]*", "the name of one of sssd's options, like ldap_user_name");
    }

    private static String line(Value value) {
        return value.matching("\\P{Cntrl}+", "it on one line");
    }

    private static String oneOf(Value value, String... words) {
        return value.matching("(?i)" + String.join("|", words), "one of " + String.join(", ", words))
                .toLowerCase(Locale.ROOT);
    }
}
