package io.muster.config;

import io.muster.core.host.Joining;
import io.muster.core.host.JoiningBuilder;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Reads the {@code hosts} section. */
final class HostsReader {
    private static final List<Key<JoiningBuilder>> KEYS = List.of(
            new Key<>("listen", (to, value) -> to.listen(listen(value))),
            new Key<>("address", (to, value) -> to.address(address(value))),
            new Key<>(
                    "certificateLifetime",
                    (to, value) ->
                            to.certificateLifetime(value.duration(Duration.ofSeconds(10), Duration.ofDays(365)))));

    private HostsReader() {}

    static Joining read(Optional<Value> section) {
        JoiningBuilder joining = JoiningBuilder.builder(Joining.DEFAULT);
        section.ifPresent(hosts -> new Section(hosts, Key.names(KEYS)).applyTo(joining, KEYS));
        return joining.build();
    }

    static String listen(Value value) {
        return switch (value.text().toLowerCase(Locale.ROOT)) {
            case "all" -> "0.0.0.0";
            case "loopback", "localhost" -> Joining.DEFAULT.listen();
            default -> {
                try {
                    yield InetAddress.ofLiteral(value.text()).getHostAddress();
                } catch (IllegalArgumentException _) {
                    throw value.error("'%s' will not do. Write all, loopback, or one of this machine's IP addresses."
                            .formatted(value.text()));
                }
            }
        };
    }

    private static String address(Value value) {
        String text = value.text();
        if (!Joining.isAddress(text)) {
            throw value.error("'%s' will not do. Write a host name or an IP address, without a port.".formatted(text));
        }
        return text;
    }
}
