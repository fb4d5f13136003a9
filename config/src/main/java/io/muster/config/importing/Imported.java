package io.muster.config.importing;

import io.muster.config.importing.Finding.Level;
import io.muster.core.value.BadInputException;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The outcome of an import.
 *
 * @param format as in {@link Importer#format()}
 * @param yaml the equivalent {@code cluster.yaml}, which is of no use if there are errors
 */
public record Imported(String format, String yaml, List<Finding> findings) {
    public List<Finding> errors() {
        return findings.stream().filter(each -> each.level() == Level.ERROR).toList();
    }

    /** Throws {@link BadInputException} with all errors, one a line, if there are any. */
    public String soundYaml() {
        if (!errors().isEmpty()) {
            throw new BadInputException(errors().stream()
                    .map(error -> error.place() + ": " + error.message())
                    .collect(Collectors.joining("\n")));
        }
        return yaml;
    }
}
