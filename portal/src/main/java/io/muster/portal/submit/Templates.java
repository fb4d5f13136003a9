package io.muster.portal.submit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.muster.core.value.BadInputException;
import io.muster.core.value.MemorySize;
import io.muster.portal.access.FileAccess;
import io.muster.portal.access.FileEntry;
import io.muster.portal.access.FileRefusal;
import io.muster.portal.web.Problem;
import io.muster.portal.web.Visit;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Scripts to start from: Muster's own, and the files in the site's folder, which are read as the user. */
final class Templates {
    private static final Logger LOG = LoggerFactory.getLogger(Templates.class);
    private static final List<String> OWN = List.of("Basic", "Threads", "MPI", "GPU", "Array");
    private static final int MOST = 100;

    private Templates() {}

    /** The site's come first. */
    static List<String> names(Visit visit) throws IOException {
        return Stream.concat(ofSite(visit).stream(), OWN.stream()).distinct().toList();
    }

    static String script(Visit visit, String name) throws IOException {
        if (ofSite(visit).contains(name)) {
            return read(visit, visit.backend().settings().templates() + "/" + name);
        }
        if (!OWN.contains(name)) {
            throw Problem.notFound("There is no template named %s.".formatted(name));
        }
        try (InputStream in =
                requireNonNull(Templates.class.getResourceAsStream(name.toLowerCase(Locale.ROOT) + ".sh"))) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    /** Refuses what the editor could not hand back unchanged. */
    static String read(Visit visit, String path) throws IOException {
        MemorySize most = visit.cluster().about().settings().maxScriptSize();
        try (FileAccess.Reading reading = visit.files().read(path, 0, most.bytes())) {
            if (reading.file().size() > most.bytes()) {
                throw new BadInputException(
                        "%s is over %s, the limit set by jobs.maxScriptSize.".formatted(path, most));
            }
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(reading.bytes())).toString();
        } catch (CharacterCodingException _) {
            throw new BadInputException(
                    "%s is not text in UTF-8. Save it so, or submit it with sbatch.".formatted(path));
        }
    }

    private static List<String> ofSite(Visit visit) throws IOException {
        String folder = visit.backend().settings().templates();
        try {
            return folder == null
                    ? List.of()
                    : visit.files().list(folder, MOST).stream()
                            .filter(entry -> entry.kind() == FileEntry.Kind.FILE
                                    && !entry.name().startsWith("."))
                            .map(FileEntry::name)
                            .sorted()
                            .toList();
        } catch (FileRefusal e) {
            LOG.warn("{} cannot list portal.templates: {}", visit.visitor().name(), e.getMessage());
            return List.of();
        }
    }
}
