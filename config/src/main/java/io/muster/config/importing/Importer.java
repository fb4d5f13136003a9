package io.muster.config.importing;

import java.util.List;

/** One foreign format. It is listed in {@link Importers}, and keeps no state. */
public interface Importer {
    /** As it reads after "a": "ParallelCluster configuration". */
    String format();

    /** Goes by a quick look at the text, so that a file with mistakes is still recognised. */
    boolean recognises(Source source);

    /**
     * Fills in {@link Conversion#cluster()}. It reports each mistake and goes on, and gives every setting that it leaves
     * out to {@link Conversion#notCarried}.
     */
    void read(Conversion conversion);

    /** What the file asks its user for, if it is a template. */
    default List<Parameter> parameters(Conversion conversion) {
        return List.of();
    }
}
