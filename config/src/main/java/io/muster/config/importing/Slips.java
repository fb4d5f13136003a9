package io.muster.config.importing;

import java.util.Arrays;
import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Tells a slip of the keyboard from a word that is only unknown here, in formats whose keys have no fixed list. */
public final class Slips {
    private Slips() {}

    /** A slip is one letter that is wrong, missing or extra, or two that have changed places. */
    public static Optional<String> meant(String word, Collection<String> known) {
        return known.stream()
                .filter(each ->
                        each.length() > 3 && isSlip(each.toLowerCase(Locale.ROOT), word.toLowerCase(Locale.ROOT)))
                .findFirst();
    }

    private static boolean isSlip(String right, String written) {
        int distance = new LevenshteinDistance(2).apply(right, written);
        return distance == 1
                || (distance == 2
                        && Arrays.equals(
                                right.chars().sorted().toArray(),
                                written.chars().sorted().toArray()));
    }
}
