package io.muster.app;

import io.muster.portal.site.SiteProfile;
import io.muster.portal.site.SiteStore;
import io.muster.protocol.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import tools.jackson.core.JacksonException;

/** The site's profile as a file of its own, so that no copy of the store or of cluster.yaml has its credentials. */
public final class SiteFile implements SiteStore {
    private final Path file;
    private volatile SiteProfile profile;

    public SiteFile(Path file) throws IOException {
        this.file = file;
        try {
            profile = Files.exists(file) ? Json.decode(Files.readAllBytes(file), SiteProfile.class) : SiteProfile.BLANK;
        } catch (JacksonException _) {
            // The parser's own words could quote a secret.
            throw new LaunchException(
                    file + " is damaged. Restore it, or remove it and fill in the portal's Site page again.");
        }
    }

    @Override
    public SiteProfile profile() {
        return profile;
    }

    @Override
    public synchronized void change(UnaryOperator<SiteProfile> change) throws IOException {
        SiteProfile changed = change.apply(profile);
        Folders.writePrivately(file, Json.encode(changed));
        profile = changed;
    }
}
