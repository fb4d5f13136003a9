package io.muster.config.importing;

import java.util.List;
import java.util.Optional;

/** Recognises a file's format, and imports it. */
public final class Importers {
    /** The format of a file that needs no import. */
    public static final String OWN_FORMAT = "cluster.yaml";

    /** The first that recognises a file gets it. */
    private static final List<Importer> ALL = List.of();

    private Importers() {}

    /** A file that is in no foreign format is taken for a {@code cluster.yaml}, and comes back as it is. */
    public static Imported convert(Source source, ImportOptions options) {
        Optional<Importer> importer =
                ALL.stream().filter(each -> each.recognises(source)).findFirst();
        return importer.map(found -> convert(found, source, options))
                .orElseGet(() -> new Imported(OWN_FORMAT, source.text(), List.of()));
    }

    public static Imported convert(Importer importer, Source source, ImportOptions options) {
        var conversion = new Conversion(source, options);
        importer.read(conversion);
        return new Imported(importer.format(), YamlText.of(conversion.cluster().toMap()), conversion.findings());
    }
}
