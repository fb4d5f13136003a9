package io.muster.config.importing;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Tells a slip of the keyboard from a word that is only unknown here, in formats whose keys have no fixed list. */
public final class Slips {
    private Slips() {}

    public static Optional<String> meant(String word, Collection<String> known) {
        return known.stream()
                .filter(each -> each.length() > 3
                        && new LevenshteinDistance(each.length() > 6 ? 2 : 1)
                                        .apply(each.toLowerCase(Locale.ROOT), word.toLowerCase(Locale.ROOT))
                                > 0)
                .findFirst();
    }
}
