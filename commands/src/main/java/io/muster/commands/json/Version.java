package io.muster.commands.json;

import io.muster.commands.option.Option;
import io.muster.commands.text.Texts;
import io.muster.core.value.BadInputException;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** A version of Slurm's API. Those that Muster serves differ too little to need shapes of their own. */
public record Version(String name) {
    public static final List<Version> ALL = IntStream.rangeClosed(40, 45)
            .mapToObj(number -> new Version("v0.0." + number))
            .toList();

    /** The row of a command's table. */
    public static <T> Option<T> option(BiConsumer<T, Version> choose) {
        return Option.of(
                "--json[=VERSION]",
                "Print JSON, in the shapes of Slurm's REST API",
                (target, text) -> choose.accept(target, text.matches("|latest") ? ALL.getLast() : parse(text)));
    }

    public static <T> Option<T> noYaml() {
        return Option.refused("--yaml[=VERSION]", "use --json, which YAML's readers take too");
    }

    public static Version parse(String text) {
        var version = new Version(text.replaceFirst("^data_parser/", "").replaceFirst("\\+fast$", ""));
        if (!ALL.contains(version)) {
            throw new BadInputException("Muster has versions %s to %s of Slurm's API, and not '%s'."
                    .formatted(ALL.getFirst().name, ALL.getLast().name, Texts.printable(text)));
        }
        return version;
    }
}
