package io.muster.config.importing;

import java.util.List;

/**
 * A parameter of a template, with what a form needs to ask for it. Texts that the template does not give are empty.
 *
 * @param type the template's word for it, such as {@code String}, {@code Boolean}, {@code Password} or {@code Cloud.Region}
 * @param defaultValue as it would be given in {@link ImportOptions#parameters()}
 * @param choices the values on offer, if there is such a list
 * @param heading that of the part of the form that it is in
 */
public record Parameter(
        String name,
        String label,
        String description,
        String type,
        String defaultValue,
        boolean required,
        List<String> choices,
        String heading) {}
