package io.muster.config.importing;

import io.muster.config.importing.Finding.Level;
import io.muster.core.value.BadInputException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/** One import in progress: what an {@link Importer} reads from, and writes to. */
public final class Conversion {
    /** With the limit on each file's size, this bounds the work whatever the files include. */
    private static final int MOST_INCLUDES = 200;

    private static final int MOST_ERRORS = 500;
    private static final int LONGEST_TEXT = 2000;

    private final Source source;
    private final ImportOptions options;
    private final Tree cluster;
    private final Set<Finding> findings = new LinkedHashSet<>();
    private int includes;
    private int errors;

    /** Ends the reading of a file whose further mistakes nobody would read. */
    static final class Hopeless extends RuntimeException {}

    public Conversion(Source source, ImportOptions options) {
        this.source = source;
        this.options = options;
        this.cluster = new Tree(source.whole());
    }

    public Source source() {
        return source;
    }

    public ImportOptions options() {
        return options;
    }

    /** The top of the {@code cluster.yaml} being written. */
    public Tree cluster() {
        return cluster;
    }

    /** The name that the user gave, or else one made from the file's. */
    public String clusterName() {
        if (!options.name().isEmpty()) {
            return options.name();
        }
        String stem = source.name()
                .replaceAll(".*/|\\.[^./]*$", "")
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^a-z0-9]+", "-")
                .replaceAll("^[^a-z]+|(?<=.{30}).*", "")
                .replaceFirst("-$", "");
        return stem.isEmpty() ? "imported" : stem;
    }

    /**
     * Reads a file that another names. A relative path starts in the folder of the file that names it.
     *
     * @return nothing, and an error has been reported, if it cannot be read
     */
    public Optional<Source> include(String path, Place from) {
        try {
            if (++includes > MOST_INCLUDES) {
                throw new BadInputException(
                        "More than %d files are included. Look for one that includes itself.".formatted(MOST_INCLUDES));
            }
            return Optional.of(Source.read(Path.of(from.file()).resolveSibling(path)));
        } catch (NoSuchFileException e) {
            error(from, "", "There is no file %s. Copy it there, or correct the path.".formatted(e.getFile()));
        } catch (AccessDeniedException e) {
            error(from, "", "You may not read %s. Change its mode, or copy it.".formatted(e.getFile()));
        } catch (IOException | InvalidPathException e) {
            error(from, "", "%s cannot be read (%s). Correct the path.".formatted(path, e.getMessage()));
        } catch (BadInputException e) {
            error(from, "", String.valueOf(e.getMessage()));
        }
        return Optional.empty();
    }

    /** A mistake. {@code text} gives the cause, then the fix. */
    public void error(Place place, String setting, String text) {
        report(new Finding(Level.ERROR, place, "", setting, text));
    }

    public void warning(Place place, String setting, String text) {
        report(new Finding(Level.WARNING, place, "", setting, text));
    }

    /** A setting that is left out. {@code why} also says what Muster does instead. */
    public void notCarried(Place place, String setting, String why) {
        report(new Finding(Level.NOT_CARRIED, place, "", setting, why));
    }

    /** The same finding is kept once. */
    public void report(Finding finding) {
        String text = StringUtils.abbreviateMiddle(finding.text(), "...", LONGEST_TEXT);
        if (findings.add(new Finding(finding.level(), finding.place(), finding.check(), finding.setting(), text))
                && finding.level() == Level.ERROR
                && ++errors == MOST_ERRORS) {
            error(source.whole(), "", "Reading stopped after %d mistakes. Correct these first.".formatted(MOST_ERRORS));
            throw new Hopeless();
        }
    }

    public boolean hasErrors() {
        return errors > 0;
    }

    /** By line, with those of the main file first. */
    public List<Finding> findings() {
        return findings.stream()
                .sorted(Comparator.comparing(
                                (Finding each) -> !each.place().file().equals(source.name()))
                        .thenComparing(each -> each.place().file())
                        .thenComparingInt(each -> each.place().line()))
                .toList();
    }
}
