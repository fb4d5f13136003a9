package io.muster.config;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds what a misspelt word was meant to be. */
final class Spelling {
    private Spelling() {}

    static String nearest(String word, Collection<String> known) {
        String plain = word.toLowerCase(Locale.ROOT);
        return Collections.min(
                known,
                Comparator.comparing(
                        each -> LevenshteinDistance.getDefaultInstance().apply(plain, each.toLowerCase(Locale.ROOT))));
    }
}
