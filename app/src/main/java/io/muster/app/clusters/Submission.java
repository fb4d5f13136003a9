package io.muster.app.clusters;

import java.util.Map;

/**
 * A configuration, as it is handed in.
 *
 * @param source its file's name, for messages
 * @param yaml a {@code cluster.yaml}
 * @param labels whatever the caller wants to read back, such as the file that this was imported from
 */
public record Submission(String source, String yaml, Map<String, String> labels) {}
