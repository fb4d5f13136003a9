package io.muster.core.session;

import java.util.List;
import java.util.Map;

/**
 * An application that the portal runs as a job.
 *
 * @param name that of its file
 * @param stripPrefix it expects to be at the root of its server, and makes only relative links
 * @param missing what to say when its script ends with status 127
 * @param defaults what the form begins with, by sbatch's option
 * @param script for bash
 */
public record SessionApp(
        String name,
        String title,
        String description,
        boolean stripPrefix,
        String missing,
        Map<String, String> defaults,
        List<Field> fields,
        String script) {
    /** The one whose socket speaks the shepherd's frames, and not HTTP. */
    public static final String TERMINAL = "terminal";

    /** Where a session listens, in its job's private temporary folder. */
    public static final String SOCKET = "session.sock";

    /** A question of the form. With no {@code choices}, any text answers it. */
    public record Field(String name, String label, String help, String initial, List<String> choices) {}

    /** Those on offer, and what is wrong with the files of the others. */
    public record Shelf(List<SessionApp> apps, List<String> mistakes) {}
}
