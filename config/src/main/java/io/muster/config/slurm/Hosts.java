package io.muster.config.slurm;

import io.muster.core.value.BadInputException;
import io.muster.core.value.HostList;
import java.util.List;
import java.util.regex.Pattern;

/** Expands the host lists of one import, and stops a short file that stands for endless names. */
final class Hosts {
    private static final int MOST_IN_ONE = 100_000;
    private static final Pattern LARGE = Pattern.compile("-\\d{5}|][^,\\[]*+\\[");

    private long left = 3_000_000;

    List<String> expand(String list) {
        // A list that is refused may have been expanded far before that, so each pays a deposit.
        int deposit = LARGE.matcher(list).find() ? HostList.MOST_NAMES : MOST_IN_ONE;
        spend(deposit);
        List<String> names = HostList.expand(list);
        spend(names.size() - deposit);
        if (names.size() > MOST_IN_ONE) {
            throw new BadInputException("That stands for over %d names. Use smaller ranges.".formatted(MOST_IN_ONE));
        }
        return names;
    }

    /** For names that are looked at without being written out. */
    void spend(int names) {
        left -= names;
        if (left < 0) {
            throw new BadInputException("The file's host lists stand for too many names together. Use smaller ranges.");
        }
    }

    static String name(String text) {
        if (!HostList.isName(text)) {
            throw new BadInputException(
                    "'%s' is not a valid name. Use up to 63 letters, digits, '_', '-' and '.'.".formatted(text));
        }
        return text;
    }
}
