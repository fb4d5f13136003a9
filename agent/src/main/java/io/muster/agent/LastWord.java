package io.muster.agent;

import io.muster.core.api.Cluster;
import io.muster.protocol.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;

/** What the controller last said of the cluster. It is kept in a file, for an agent that starts while it is away. */
final class LastWord {
    private static final Logger LOG = LoggerFactory.getLogger(LastWord.class);

    private final Path file;
    private volatile Cluster.@Nullable About about;

    LastWord(Spool spool) {
        file = spool.folder().resolve(".about");
        try {
            about = Json.decode(Files.readAllBytes(file), Cluster.About.class);
        } catch (IOException | JacksonException e) {
            LOG.debug("Nothing is known of the cluster yet: {}", e.toString());
        }
    }

    Optional<Cluster.About> get() {
        return Optional.ofNullable(about);
    }

    void set(Cluster.About news) {
        about = news;
        replace(file, news);
    }

    /** In one step. If that fails, what is in memory serves until the agent stops. */
    static void replace(Path file, Object news) {
        try {
            Path draft = Files.write(Files.createTempFile(file.getParent(), ".", null), Json.encode(news));
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            LOG.warn("Cannot write {}: {}", file, e.toString());
        }
    }
}
