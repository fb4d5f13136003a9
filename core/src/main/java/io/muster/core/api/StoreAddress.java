package io.muster.core.api;

import io.muster.core.value.BadInputException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A cluster's place in PostgreSQL. It is no part of {@link Settings}, which nodes are sent, and holds no password.
 *
 * @param url like {@code postgresql://muster@db.example.org:5432/muster?sslmode=verify-full}
 * @param schema null to go by the cluster's name
 * @param passwordFile null if the server asks for none
 */
public record StoreAddress(
        String url, @Nullable String schema, @Nullable String passwordFile) {
    private static final String SERVER = "(?:[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::\\d{1,5})?";
    private static final String OPTION = "ssl(?:mode|rootcert|cert|key)=[\\w./-]+";
    private static final Pattern URL =
            Pattern.compile("postgres(?:ql)?://([\\w.-]+)@(%s(?:,%1$s){0,9}/[\\w.-]+(?:\\?%s(?:&%2$s){0,3})?)"
                    .formatted(SERVER, OPTION));

    /** No complaint repeats the URL, in case it has a password. */
    public StoreAddress {
        if (url.matches("(?is)[^/]*//[^/@:]*:.*@.*|.*password=.*")) {
            throw new BadInputException(
                    "Every user can read the configuration, so the password must not be in the URL. Put it in a file that only its owner can read, and name that as store.passwordFile, or with --password-file.");
        }
        if (!URL.matcher(url).matches()) {
            throw new BadInputException(
                    "Write the URL like postgresql://USER@HOST:5432/DATABASE. After a ? it may have sslmode, sslrootcert, sslcert and sslkey.");
        }
        if (schema != null && !schema.matches("(?!pg_|public$)[a-z_][a-z0-9_]{0,62}")) {
            throw new BadInputException(
                    "A schema's name has up to 63 small letters, digits and '_'. It cannot be public, or begin with a digit or pg_.");
        }
        if (passwordFile != null && !passwordFile.startsWith("/")) {
            throw new BadInputException("Give the whole path of the password's file, beginning with /.");
        }
    }

    public static String schemaOf(String cluster) {
        String name = "muster_" + cluster.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "_");
        return name.substring(0, Math.min(name.length(), 63));
    }

    public String user() {
        return part(1);
    }

    /** The servers, the database and the options. */
    public String place() {
        return part(2);
    }

    private String part(int number) {
        Matcher parts = URL.matcher(url);
        var _ = parts.matches();
        return parts.group(number);
    }
}
