package io.muster.commands.pbs;

import io.muster.commands.shell.Shell;
import io.muster.core.api.NodeView;
import io.muster.core.node.NodeSpec;
import io.muster.core.node.Traits;
import io.muster.core.resource.Counts;
import io.muster.core.resource.Selection;
import io.muster.core.value.BadInputException;
import io.muster.core.value.MemorySize;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads {@code select} and {@code place}. The nodes tell which of the site's resources there are, and of what kind. */
final class SelectParser {
    private static final int LONGEST = 16_384;
    private static final int MOST_RANKS = 4096;
    private static final int MOST_CHUNKS = 1_000_000;

    private final Shell shell;
    private final List<String> warnings;
    private final Consumer<String> unknown;
    private @Nullable List<NodeSpec> nodes;

    /** {@code unknown} hears of each resource that no node has, which is left out if it returns. */
    SelectParser(Shell shell, List<String> warnings, Consumer<String> unknown) {
        this.unknown = unknown;
        this.shell = shell;
        this.warnings = warnings;
    }

    static boolean exclusive(String place) {
        return Arrays.stream(place.split(":")).anyMatch(word -> word.matches("(?i)excl(host)?"));
    }

    List<Selection.Kind> kinds(String select) {
        if (select.length() > LONGEST) {
            throw new BadInputException("It is over %d characters. Give equal chunks a count.".formatted(LONGEST));
        }
        return Arrays.stream(select.split("\\+", -1)).map(this::kind).toList();
    }

    Selection placed(List<Selection.Kind> kinds, String select, String place) {
        var arrangements = EnumSet.noneOf(Selection.Arrangement.class);
        String group = null;
        for (String word : place.split(":", -1)) {
            switch (word.toLowerCase(Locale.ROOT)) {
                case "free" -> arrangements.add(Selection.Arrangement.FREE);
                case "pack" -> arrangements.add(Selection.Arrangement.PACK);
                case "scatter", "vscatter" -> arrangements.add(Selection.Arrangement.SCATTER);
                case "excl", "exclhost", "shared" -> {}
                default -> group = group(word);
            }
        }
        if (arrangements.size() > 1) {
            throw new BadInputException("'%s' names two arrangements. Keep one.".formatted(place));
        }
        return new Selection(
                kinds, arrangements.stream().findFirst().orElse(Selection.Arrangement.FREE), group, select, place);
    }

    private @Nullable String group(String word) {
        PbsOptions.matching(word, "group=.+", "free, pack, scatter or vscatter, then :excl or :group=RESOURCE");
        String name = Items.pair(word).getValue();
        if (nodes().stream().allMatch(node -> Traits.values(node, name).isEmpty())) {
            unknown.accept(name);
            return null;
        }
        return name;
    }

    private Selection.Kind kind(String chunk) {
        List<String> words = List.of(chunk.split(":", -1));
        boolean counted = !words.getFirst().contains("=");
        var given = new LinkedHashMap<String, String>();
        words.stream()
                .skip(counted ? 1 : 0)
                .map(Items::pair)
                .forEach(pair -> given.put(pair.getKey(), pair.getValue()));
        int cpus = number(given.remove("ncpus"), 1, 1, NodeSpec.MOST_CPUS);
        int gpus = number(given.remove("ngpus"), 0, 0, NodeSpec.MOST_GPUS);
        int ranks = number(given.remove("mpiprocs"), 1, 0, MOST_RANKS);
        int threads = number(given.remove("ompthreads"), cpus, 1, NodeSpec.MOST_CPUS);
        MemorySize memory = memory(given.remove("mem"));
        if (given.remove("vmem") != null) {
            warnings.add("vmem is not enforced; only mem is.");
        }
        Counts gres = Counts.NONE;
        var traits = new ArrayList<Selection.Trait>();
        for (Map.Entry<String, String> each : given.entrySet()) {
            if (nodes().stream().anyMatch(node -> node.gres().get(each.getKey()) > 0)) {
                gres = gres.plus(Counts.parse(each.getKey() + ":" + Units.bytes(each.getValue())));
            } else {
                trait(each.getKey(), each.getValue()).ifPresent(traits::add);
            }
        }
        int count = number(counted ? words.getFirst() : null, 1, 1, MOST_CHUNKS);
        return new Selection.Kind(count, cpus, memory, gpus, ranks, threads, gres, List.copyOf(traits));
    }

    private @Nullable MemorySize memory(@Nullable String text) {
        if (text == null || Units.bytes(text) == 0) {
            return null;
        }
        if (text.matches("\\d{1,6}")) {
            warnings.add("mem=%1$s is in bytes. Did you mean %1$smb or %1$sgb?".formatted(text));
        }
        return Units.memory(text);
    }

    private Optional<Selection.Trait> trait(String name, String value) {
        if (nodes().stream().anyMatch(node -> node.features().contains(name))) {
            PbsOptions.matching(value, "(?i)true|t|y|1|false|f|n|0", "%1$s=true or %1$s=false".formatted(name));
            return Optional.of(new Selection.Trait(name, value.matches("(?i)true|t|y|1") ? Traits.TRUE : Traits.FALSE));
        }
        if (!Traits.builtIn(name)
                && nodes().stream()
                        .allMatch(node -> Traits.values(node, name).isEmpty()
                                && !node.features().contains(value))) {
            unknown.accept(name);
            return Optional.empty();
        }
        return Optional.of(new Selection.Trait(name, value));
    }

    private List<NodeSpec> nodes() {
        if (nodes == null) {
            nodes = shell.cluster().nodes().stream().map(NodeView::spec).toList();
        }
        return nodes;
    }

    private static int number(@Nullable String text, int otherwise, int least, int most) {
        if (text == null) {
            return otherwise;
        }
        if (!text.matches("\\d{1,9}") || Integer.parseInt(text) < least || Integer.parseInt(text) > most) {
            throw new BadInputException("'%s' is not a whole number from %d to %d.".formatted(text, least, most));
        }
        return Integer.parseInt(text);
    }
}
