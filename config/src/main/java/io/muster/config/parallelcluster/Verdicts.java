package io.muster.config.parallelcluster;

import io.muster.config.importing.Conversion;
import io.muster.config.importing.Finding;
import io.muster.config.importing.Finding.Level;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Reports on settings, under the names that ParallelCluster has for its validators. */
final class Verdicts {
    private final Conversion conversion;
    private final Predicate<String> suppressed;
    private final List<Consumer<Level>> objections = new ArrayList<>();

    Verdicts(Conversion conversion, Predicate<String> suppressed) {
        this.conversion = conversion;
        this.suppressed = suppressed;
    }

    Conversion conversion() {
        return conversion;
    }

    void error(String check, Setting setting, String text) {
        report(Level.ERROR, check, setting, text);
    }

    void warning(String check, Setting setting, String text) {
        report(Level.WARNING, check, setting, text);
    }

    /** For what today's ParallelCluster refuses, but Muster can run. */
    void objection(String check, Setting setting, String text) {
        objections.add(level -> report(level, check, setting, text));
    }

    /** Objections alone refuse a file only if {@code strict}. */
    void raiseObjections(boolean strict) {
        Level level = strict || conversion.hasErrors() ? Level.ERROR : Level.WARNING;
        objections.forEach(objection -> objection.accept(level));
    }

    void notCarried(Setting setting, String why) {
        setting.take();
        conversion.notCarried(setting.place(), setting.path(), why);
    }

    /** Refuses each of the others that is given beside the first. */
    void exclusive(Setting group, String key, String... others) {
        if (group.get(key).isGiven()) {
            Arrays.stream(others)
                    .map(group::get)
                    .filter(Setting::isGiven)
                    .forEach(other ->
                            error(Reading.CHECK, other, "%s is given too. Keep one of the two.".formatted(key)));
        }
    }

    /** Refuses the items of a list that repeat an earlier one's value of a key. */
    void distinct(String check, List<Setting> items, String key) {
        var seen = new HashSet<String>();
        for (Setting item : items) {
            item.get(key)
                    .peek()
                    .filter(value -> !seen.add(value))
                    .ifPresent(value -> error(
                            check, item.get(key), "'%s' is used twice. Give each its own %s.".formatted(value, key)));
        }
    }

    /** Reports all values that nothing took: a section with a reason of its own as one, if none of it was taken. */
    void leftovers(Setting setting, String outerReason) {
        String own = setting.shape().why();
        String why = own.isEmpty() ? outerReason : own;
        boolean whole = setting.peek().isPresent()
                || setting.shape().form() instanceof Shape.Free
                || (!own.isEmpty() && !setting.path().isEmpty());
        if (whole && setting.values().findAny().isPresent() && setting.values().allMatch(Setting::isLeft)) {
            notCarried(setting, why);
        } else {
            setting.items().forEach(part -> leftovers(part, why));
        }
    }

    private void report(Level level, String check, Setting setting, String text) {
        if (check.equals(Reading.CHECK) || !suppressed.test(check)) {
            conversion.report(new Finding(level, setting.place(), check, setting.path(), text));
        }
    }
}
