package io.muster.agent;

import io.muster.protocol.Json;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;

/**
 * What a host remembers of its cluster's controllers from one agent to the next.
 *
 * @param epoch the highest that it has met
 * @param addresses as {@code HOST:PORT}; none unless the cluster has a standby
 */
public record KnownControllers(long epoch, List<String> addresses) {
    static final KnownControllers NONE = new KnownControllers(0, List.of());

    private static final Logger LOG = LoggerFactory.getLogger(KnownControllers.class);
    private static final String FILE = ".controllers";

    public static KnownControllers in(Path spool) {
        try {
            return Json.decode(Files.readAllBytes(spool.resolve(FILE)), KnownControllers.class);
        } catch (IOException | JacksonException e) {
            LOG.debug("No other controller is known: {}", e.toString());
            return NONE;
        }
    }

    /** Unresolved. */
    public List<InetSocketAddress> places() {
        return addresses.stream()
                .map(address -> InetSocketAddress.createUnresolved(
                        address.replaceAll(":\\d+$|[\\[\\]]", ""),
                        Integer.parseInt(address.substring(address.lastIndexOf(':') + 1))))
                .toList();
    }

    void keepIn(Path spool) {
        LastWord.replace(spool.resolve(FILE), this);
    }
}
