package io.muster.config;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds what a misspelt word was meant to be. */
public final class Spelling {
    private static final int LONGEST = 100;

    private Spelling() {}

    /** Whether the word is so near that nothing else can have been meant. */
    public static boolean isSlip(String word, String meant) {
        return new LevenshteinDistance(2).apply(word.toLowerCase(Locale.ROOT), meant.toLowerCase(Locale.ROOT)) >= 0;
    }

    public static String nearest(String word, Collection<String> known) {
        String plain = word.substring(0, Math.min(word.length(), LONGEST)).toLowerCase(Locale.ROOT);
        return Collections.min(
                known,
                Comparator.comparing(
                        each -> LevenshteinDistance.getDefaultInstance().apply(plain, each.toLowerCase(Locale.ROOT))));
    }
}
