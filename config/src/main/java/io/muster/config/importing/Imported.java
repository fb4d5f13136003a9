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

    /** Throws {@link BadInputException} with all errors and missing values, one a line, if there are any. */
    public String soundYaml() {
        return yamlWithout(Level.MISSING);
    }

    /** The same, but lets missing values pass, since they only say where in a cloud the cluster would be. */
    public String yamlToEmulate() {
        return yamlWithout(Level.ERROR);
    }

    private String yamlWithout(Level least) {
        String obstacles = findings.stream()
                .filter(each -> each.level().compareTo(least) >= 0)
                .map(each -> each.place() + ": " + each.message())
                .collect(Collectors.joining("\n"));
        if (!obstacles.isEmpty()) {
            throw new BadInputException(obstacles);
        }
        return yaml;
    }
}
