package io.muster.config.slurm;

import io.muster.config.importing.Conversion;
import io.muster.config.importing.Reasons;
import io.muster.config.importing.Slips;
import io.muster.config.importing.Tree;
import io.muster.core.value.BadInputException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;

/** The settings of one thing. Each is either taken by a reader or listed by {@link #finish}, so none is lost unseen. */
final class Settings {
    static final Reasons CLUSTER = new Reasons(Settings.class, "cluster.txt");
    static final Reasons NODE = new Reasons(Settings.class, "node.txt");
    static final Reasons PARTITION = new Reasons(Settings.class, "partition.txt");
    static final Reasons COMPANIONS = new Reasons(Settings.class, "companions.txt");

    private final Conversion conversion;
    private final Map<String, Setting> left = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final List<String> asked = new ArrayList<>();

    Settings(Conversion conversion, List<Setting> given) {
        this.conversion = conversion;
        for (Setting setting : given) {
            Setting earlier = left.put(setting.key(), setting);
            if (earlier != null && !earlier.value().equals(setting.value())) {
                skip(earlier, "It is given again at %s, and the last one holds.".formatted(setting.place()));
            }
        }
    }

    Tree cluster() {
        return conversion.cluster();
    }

    /** Adds those of a {@code DEFAULT} line that are not given. */
    Settings withDefaults(Map<String, Setting> defaults) {
        defaults.forEach(left::putIfAbsent);
        return this;
    }

    /** One with an empty value says nothing. */
    Optional<Setting> take(String key) {
        asked.add(key);
        return Optional.ofNullable(left.remove(key))
                .filter(setting -> !setting.value().isEmpty());
    }

    List<Setting> takeAll() {
        List<Setting> all = List.copyOf(left.values());
        left.clear();
        return all;
    }

    /** Takes a setting only if its value says what Muster does anyway. */
    boolean agree(String key, String pattern) {
        Setting setting = left.get(key);
        return setting != null && setting.is(pattern) && left.remove(key, setting);
    }

    /** Nothing if the setting is absent, or is wrong, which is then reported. */
    <T> Optional<T> read(String key, Function<Setting, T> reader) {
        return take(key).flatMap(setting -> checked(setting, reader));
    }

    void with(String key, Consumer<Setting> action) {
        take(key).ifPresent(setting -> check(setting, action));
    }

    void carry(String key, Tree to, String as, Function<Setting, Object> reader) {
        with(key, setting -> to.put(as, reader.apply(setting), setting.place()));
    }

    void check(Setting setting, Consumer<Setting> action) {
        var _ = checked(setting, given -> {
            action.accept(given);
            return given;
        });
    }

    private <T> Optional<T> checked(Setting setting, Function<Setting, T> reader) {
        try {
            return Optional.of(reader.apply(setting));
        } catch (BadInputException e) {
            conversion.error(setting.place(), setting.key(), String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }

    /** The nearest that Muster takes. */
    int number(Setting setting, int least, int most) {
        return (int) within(setting, setting.isUnlimited() ? most : setting.number(), least, most, "");
    }

    /** As {@code cluster.yaml} writes a duration. */
    String seconds(Setting setting, int least, Duration most) {
        long given = setting.isUnlimited() ? most.toSeconds() : setting.number();
        return duration(within(setting, given, least, most.toSeconds(), " seconds"));
    }

    String length(Setting setting, int least, Duration most) {
        return duration(within(setting, setting.length().toSeconds(), least, most.toSeconds(), " seconds"));
    }

    static String duration(long seconds) {
        if (seconds == 0 || seconds % 60 != 0) {
            return seconds + "s";
        }
        return seconds % 86_400 == 0
                ? seconds / 86_400 + "d"
                : seconds % 3600 == 0 ? seconds / 3600 + "h" : seconds / 60 + "m";
    }

    private long within(Setting setting, long given, long least, long most, String unit) {
        long kept = Math.clamp(given, least, most);
        if (kept != given) {
            warn(setting, "Muster takes %d to %d%s, so it becomes %d.".formatted(least, most, unit, kept));
        }
        return kept;
    }

    void warn(Setting setting, String text) {
        conversion.warning(setting.place(), setting.key(), text);
    }

    void skip(Setting setting, String why) {
        conversion.notCarried(setting.place(), setting.key(), why);
    }

    /** Leaves out one item of a setting's list. */
    void skip(Setting setting, String item, String why) {
        conversion.notCarried(setting.place(), setting.key() + "=" + item, why);
    }

    /** Lists what nobody took. An unknown key may be a newer Slurm's, so only a near miss counts as a mistake. */
    void finish(Reasons reasons) {
        for (Setting setting : takeAll()) {
            Optional<String> why = reasons.of(setting.key());
            Optional<String> meant = Slips.meant(setting.key(), asked);
            if (why.isEmpty() && meant.isPresent()) {
                conversion.error(
                        setting.place(),
                        setting.key(),
                        "Slurm has no such key. Did you mean %s?".formatted(meant.get()));
            } else {
                skip(
                        setting,
                        why.orElse(
                                "Muster does not know this key here. Check its spelling, and the line that it is on."));
            }
        }
    }
}
