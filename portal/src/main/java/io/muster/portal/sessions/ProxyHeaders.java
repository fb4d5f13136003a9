package io.muster.portal.sessions;

import io.muster.portal.web.BrowserDoor;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Which headers pass between a browser and a user's program, and in what form. */
final class ProxyHeaders {
    private static final Set<String> HOP_BY_HOP =
            Set.of("connection", "keep-alive", "te", "trailer", "transfer-encoding", "upgrade", "expect");

    /** Credentials of the portal or of a proxy before it, and claims that only a proxy may make. */
    private static final Pattern NOT_FOR_PROGRAMS =
            Pattern.compile("x-form-token|x-slurm-.*|proxy-.*|forwarded|x-forwarded-.*|x-real-ip|x-scheme");

    /** These would reach beyond the session: to the host's cookies, to the whole origin, or to other sites. */
    private static final Pattern NOT_FOR_BROWSERS = Pattern.compile(
            "clear-site-data|service-worker-allowed|strict-transport-security|alt-svc|access-control-.*|set-cookie2|date");

    private static final Pattern COOKIE = Pattern.compile("[\\w!#$%&'*+.^`|~-]+=.*");

    private ProxyHeaders() {}

    static Optional<String> toProgram(String header, String value) {
        String name = header.toLowerCase(Locale.ROOT);
        if (HOP_BY_HOP.contains(name) || NOT_FOR_PROGRAMS.matcher(name).matches()) {
            return Optional.empty();
        }
        return switch (name) {
            case "authorization" -> Optional.of(value).filter(_ -> !value.matches("(?i)(basic|bearer|negotiate) .*"));
            case "cookie" ->
                Optional.of(Arrays.stream(value.split(";"))
                                .map(String::strip)
                                .filter(ProxyHeaders::isProgramsCookie)
                                .collect(Collectors.joining("; ")))
                        .filter(kept -> !kept.isEmpty());
            default -> Optional.of(value);
        };
    }

    /** {@code base} is the session's path, with both its slashes. */
    static Optional<String> toBrowser(String header, String value, Mount mount, String base) {
        String name = header.toLowerCase(Locale.ROOT);
        if (HOP_BY_HOP.contains(name) || NOT_FOR_BROWSERS.matcher(name).matches()) {
            return Optional.empty();
        }
        if (name.equals("location")
                && mount == Mount.STRIPPED
                && value.matches("/(?!/).*")
                && !value.startsWith(base)) {
            return Optional.of(base + value.substring(1));
        }
        return name.equals("set-cookie") ? confined(value, base) : Optional.of(value);
    }

    private static Optional<String> confined(String cookie, String base) {
        String[] parts = cookie.split(";", -1);
        return Optional.of(parts[0].strip())
                .filter(ProxyHeaders::isProgramsCookie)
                .map(pair -> pair
                        + Arrays.stream(parts, 1, parts.length)
                                .filter(attribute -> !attribute.matches("(?i)\\s*(path|domain)\\s*=.*"))
                                .map(attribute -> ";" + attribute)
                                .collect(Collectors.joining())
                        + "; Path=" + base);
    }

    private static boolean isProgramsCookie(String pair) {
        return COOKIE.matcher(pair).matches() && !pair.startsWith(BrowserDoor.COOKIE_PREFIX);
    }
}
