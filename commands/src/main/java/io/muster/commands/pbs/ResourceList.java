package io.muster.commands.pbs;

import static java.util.Objects.requireNonNullElse;

import io.muster.commands.shell.CommandException;
import io.muster.commands.shell.Shell;
import io.muster.commands.text.Texts;
import io.muster.core.api.LicenseView;
import io.muster.core.resource.Counts;
import io.muster.core.resource.Selection;
import io.muster.core.value.BadInputException;
import io.muster.core.value.TimeLimit;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What {@code -l} has said so far. */
final class ResourceList {
    private static final String SELECT = "select";
    private static final String PLACE = "place";
    private static final String NODES = "nodes";

    /** Sizes of the whole job, from before there were chunks. */
    private static final List<String> OLD_FORMS =
            List.of(NODES, "ncpus", "mem", "pmem", "ngpus", "mpiprocs", "ompthreads", "host", "vnode");

    /** Limits that scripts carry from other sites. Memory in use and the time on the clock are limited in their place. */
    private static final Set<String> UNENFORCED = Set.of("vmem", "pvmem", "cput", "pcput", "file", "software");

    private final Shell shell;
    private final List<String> warnings;
    private final Map<String, String> given = new LinkedHashMap<>();
    private final Set<String> ofEarlierSource = new HashSet<>();

    @Nullable
    TimeLimit walltime;

    @Nullable
    TimeLimit minWalltime;

    /** The selection, and what goes with it in a request. */
    record Compiled(Selection selection, boolean exclusive, Counts licenses) {}

    ResourceList(Shell shell, List<String> warnings) {
        this.shell = shell;
        this.warnings = warnings;
    }

    void add(String list) {
        for (Map.Entry<String, String> item : Items.pairs(list)) {
            String name = item.getKey();
            switch (name) {
                case "walltime", "max_walltime" -> walltime = value(name, () -> Units.walltime(item.getValue()));
                case "min_walltime" -> minWalltime = value(name, () -> Units.walltime(item.getValue()));
                default -> put(name, item.getValue());
            }
        }
    }

    /** The two ways of asking clash only within one source; a later source replaces an earlier one. */
    void nextSource() {
        ofEarlierSource.addAll(given.keySet());
    }

    boolean namesSizes() {
        return !given.isEmpty();
    }

    /** Takes from a job what qalter was not given, and lets a size in the old form change a job of one chunk. */
    void inherit(String oldSelect, String oldPlace) {
        if (!given.containsKey(SELECT) && !given.containsKey(NODES)) {
            String select = oldSelect;
            for (String name : OLD_FORMS) {
                if (oldSelect.matches("1(:[^+]*)?") && given.containsKey(name)) {
                    select = "%s:%s=%s"
                            .formatted(select.replaceAll(":" + name + "=[^:]*", ""), name, given.remove(name));
                }
            }
            given.put(SELECT, select);
        }
        if (given.containsKey(SELECT)) {
            given.putIfAbsent(PLACE, oldPlace);
        }
    }

    ResourceList copy() {
        var copy = new ResourceList(shell, warnings);
        copy.given.putAll(given);
        return copy;
    }

    /** For sbatch, which like Slurm's passes over a resource that no node has. */
    Compiled compileKnown() {
        return compile(name -> warnings.add("#PBS -l %s is ignored: no node has it.".formatted(Texts.printable(name))));
    }

    Compiled compile() {
        return compile(name -> {
            throw PbsError.UNKNOWN_RESOURCE.about(
                    shell,
                    "Resource_List." + name,
                    "No node has it; see pbsnodes -a. A site declares it under a node's 'resources' in cluster.yaml.");
        });
    }

    private Compiled compile(Consumer<String> unknown) {
        var rest = new LinkedHashMap<>(given);
        List<String> old = OLD_FORMS.stream().filter(given::containsKey).toList();
        if (!old.isEmpty() && (given.containsKey(SELECT) || given.containsKey(PLACE))) {
            throw new CommandException(
                    PbsError.BAD_VALUE.status(),
                    "%s: \"-lresource=\" cannot be used with \"select\" or \"place\", resource is: %s"
                            .formatted(shell.name(), old.getFirst()),
                    "Put it in the chunk, like -l select=1:ncpus=4:mem=8gb");
        }
        OLD_FORMS.forEach(rest::remove);
        String select = requireNonNullElse(rest.remove(SELECT), "");
        String place = requireNonNullElse(rest.remove(PLACE), "free");
        if (!given.containsKey(SELECT)) {
            var oldForm = new OldForm(shell, given);
            select = value(old.isEmpty() ? SELECT : old.getFirst(), oldForm::select);
            place = given.containsKey(PLACE) ? place : oldForm.place();
        }
        Counts licenses = Counts.NONE;
        for (LicenseView licence :
                rest.isEmpty() ? List.<LicenseView>of() : shell.cluster().licenses()) {
            String count = rest.remove(licence.name());
            if (count != null) {
                licenses = licenses.plus(Counts.of(licence.name(), value(licence.name(), () -> Texts.count(count, 0))));
            }
        }
        // Any other resource of the whole job is asked of each of its chunks.
        String shared = rest.entrySet().stream().map(each -> ":" + each).collect(Collectors.joining());
        String chunks = Arrays.stream(select.split("\\+", -1))
                .map(chunk -> chunk + shared)
                .collect(Collectors.joining("+"));
        var parser = new SelectParser(shell, warnings, unknown);
        List<Selection.Kind> kinds = value(SELECT, () -> parser.kinds(chunks));
        String rule = place;
        return new Compiled(
                value(PLACE, () -> parser.placed(kinds, chunks, rule)), SelectParser.exclusive(rule), licenses);
    }

    private void put(String name, String value) {
        if (UNENFORCED.contains(name)) {
            warnings.add("-l %s is not enforced; only mem and walltime are.".formatted(name));
            return;
        }
        List<String> rivals = name.equals(SELECT) || name.equals(PLACE)
                ? OLD_FORMS
                : OLD_FORMS.contains(name) ? List.of(SELECT, PLACE) : List.of();
        rivals.stream().filter(ofEarlierSource::contains).forEach(given::remove);
        ofEarlierSource.remove(name);
        given.put(name, value);
    }

    private <T> T value(String name, Supplier<T> reading) {
        try {
            return reading.get();
        } catch (BadInputException e) {
            CommandException plain = PbsError.BAD_VALUE.about(shell, "Resource_List." + name, "");
            throw new CommandException(
                    plain.status(),
                    plain.getMessage() + "\n" + shell.name() + ": " + Texts.printable(String.valueOf(e.getMessage())),
                    "");
        }
    }
}
