package io.muster.config.importing;

import static java.util.Objects.requireNonNullElse;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Works out a general-purpose Azure size from its name, which gives the family, the vCPUs, options and the version. */
final class AzureSizes {
    private static final Pattern NAME = Pattern.compile(
            "standard_(?<family>a|b|d|dc|e|ec|f|fx|l|m)(?<cpus>[1-9]\\d{0,3})(?:-(?<active>[1-9]\\d{0,2}))?(?<options>[a-z]*)(?:_cc)?(?:_v(?<version>\\d))?");

    private AzureSizes() {}

    static Optional<MachineType> byName(String name) {
        Matcher parts = NAME.matcher(name.toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            return Optional.empty();
        }
        String family = parts.group("family");
        String options = parts.group("options");
        int version = Integer.parseInt(requireNonNullElse(parts.group("version"), "1"));
        int all = Integer.parseInt(parts.group("cpus"));
        int cpus = Integer.parseInt(requireNonNullElse(parts.group("active"), parts.group("cpus")));
        boolean arm = options.contains("p");
        boolean threaded = !arm
                && cpus % 2 == 0
                && switch (family) {
                    case "a" -> false;
                    case "b", "l" -> version > 1;
                    case "f" -> version == 2;
                    case "dc" -> version > 3;
                    default -> true;
                };
        long memory = (long) (1024 * gibibytes(family, options, version, all));
        return Optional.of(new MachineType(
                name, cpus, threaded ? cpus / 2 : cpus, memory, "", 0, false, arm ? "arm64" : "x86_64"));
    }

    private static double gibibytes(String family, String options, int version, int cpus) {
        return switch (family) {
            case "a" -> cpus * (options.contains("m") ? 8 : 2);
            case "f" -> cpus * (version < 6 || options.contains("l") ? 2 : options.contains("m") ? 8 : 4);
            case "fx" -> cpus * 21;
            case "l" -> cpus * 8;
            case "m" -> cpus * (options.contains("m") ? 20 : 10);
            // The largest sizes of a series have all that their host can spare, which is less than their share.
            case "e", "ec" ->
                Math.min(
                        cpus * 8,
                        version <= 3
                                ? 432
                                : version == 4 && !options.contains("a")
                                        ? 504
                                        : version <= 5 || cpus <= 96 ? 672 : 1832);
            default -> cpus * (options.contains("t") ? 0.5 : options.contains("l") ? 2 : 4);
        };
    }
}
