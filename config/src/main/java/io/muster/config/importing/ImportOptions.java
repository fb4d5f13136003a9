package io.muster.config.importing;

import java.util.Map;

/**
 * What a user says beside the file.
 *
 * @param name the cluster's; empty for the file's own, or one made from the file's name
 * @param region for a file that names none, or empty
 * @param parameters a template's, by name
 * @param cluster which of a template's clusters to take, or empty
 */
public record ImportOptions(String name, String region, Map<String, String> parameters, String cluster) {
    public static final ImportOptions NONE = new ImportOptions("", "", Map.of());

    public ImportOptions(String name, String region, Map<String, String> parameters) {
        this(name, region, parameters, "");
    }
}
