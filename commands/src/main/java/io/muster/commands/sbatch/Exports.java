package io.muster.commands.sbatch;

import io.muster.commands.shell.CommandException;
import io.muster.commands.shell.Shell;
import io.muster.commands.shell.Terminal;
import io.muster.commands.text.Texts;
import io.muster.core.value.Bytes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The environment that goes with a job, by {@code --export}. It is handled as bytes, so any value survives. */
final class Exports {
    /** What describes the job that sbatch is called from, and would mislead the new one. */
    private static final Pattern OF_ENCLOSING_JOB = Pattern.compile(
            "SLURM_(JOB|ARRAY_|MEM_|NTASKS|NPROCS|NNODES|NODE|CPU|GPU|STEP|TASK|TRES_|RESTART_COUNT|DIST|OVERCOMMIT"
                    + "|THREADS_PER_CORE|EXPORT_ENV|GET_USER_ENV|PROCID|LOCALID|GTIDS).*|CUDA_VISIBLE_DEVICES");

    private static final Pattern LIST_ITEM = Pattern.compile("(?:'[^']*+'|\"[^\"]*+\"|[^,])++");

    private final SbatchOptions options;
    private final Shell shell;
    private final Map<String, String> passed = new LinkedHashMap<>();

    private Exports(SbatchOptions options) {
        this.options = options;
        this.shell = options.shell;
    }

    /** Also turns on the login environment where the list leaves the job without one. */
    static Bytes of(SbatchOptions options) {
        boolean nested = options.shell.variable("SLURM_JOB_ID").isPresent();
        boolean chosen = options.export != null || options.exportFile != null || options.batch.loginEnvironment();
        if (!nested && !chosen && options.variables.isEmpty()) {
            return options.shell.invocation().rawEnvironment();
        }
        return new Exports(options).build(nested);
    }

    private Bytes build(boolean nested) {
        Map<String, String> own = entries(shell.invocation().rawEnvironment());
        if (nested) {
            own.keySet().removeIf(name -> OF_ENCLOSING_JOB.matcher(name).matches());
        }
        String list = options.export == null || options.export.isEmpty()
                ? (options.exportFile == null ? "ALL" : "NIL")
                : Submission.raw(shell, options.export);
        List<String> items = LIST_ITEM
                .matcher(list)
                .results()
                .map(item -> item.group().stripLeading())
                .toList();
        boolean all = items.stream().anyMatch("ALL"::equalsIgnoreCase);
        own.forEach((name, value) -> {
            if (all || name.startsWith("SLURM_")) {
                passed.put(name, value);
            }
        });
        if (options.exportFile != null) {
            passed.putAll(entries(read(options.exportFile)));
        }
        items.forEach(item -> pass(item, own));
        if (!all && items.stream().noneMatch("NIL"::equalsIgnoreCase)) {
            options.batch.loginEnvironment(true);
        }
        if (options.export != null) {
            passed.put("SLURM_EXPORT_ENV", list);
        }
        if (options.batch.loginEnvironment() || (options.export != null && !list.equalsIgnoreCase("ALL"))) {
            passed.put("SLURM_GET_USER_ENV", "1");
        }
        options.variables.forEach(
                (name, value) -> passed.put(name, Bytes.ofUtf8(value).raw()));
        return Bytes.joinNul(passed.entrySet().stream()
                .map(entry -> Bytes.ofRaw(entry.getKey() + "=" + entry.getValue()))
                .toList());
    }

    private void pass(String item, Map<String, String> own) {
        int equals = item.indexOf('=');
        if (equals == 0) {
            throw new CommandException(
                    SbatchTable.BAD_OPTION,
                    "sbatch: error: Invalid --export specification",
                    "A value has no name. Write NAME=VALUE.");
        }
        if (equals > 0) {
            passed.put(item.substring(0, equals), item.substring(equals + 1));
        } else if (own.containsKey(item)) {
            passed.put(item, own.get(item));
        } else if (!item.matches("(?i)ALL|NONE|NIL")) {
            options.warnings.add(
                    "--export names %s, which is not set. To keep a comma in a value, export the variable first and pass only its name."
                            .formatted(Texts.printable(Bytes.ofRaw(item).utf8())));
        }
    }

    private Bytes read(String file) {
        try {
            int limit = (int) shell.cluster()
                            .about()
                            .settings()
                            .maxEnvironmentSize()
                            .bytes()
                    + 1;
            return shell.terminal().readFile(file.matches("\\d+") ? "/dev/fd/" + file : file, 0, limit);
        } catch (Terminal.FileException e) {
            throw shell.error("Could not open user environment file " + file, e.getMessage() + ".");
        }
    }

    private static Map<String, String> entries(Bytes environment) {
        var entries = new LinkedHashMap<String, String>();
        for (Bytes entry : environment.splitNul()) {
            String raw = entry.raw();
            int equals = raw.indexOf('=');
            if (equals > 0) {
                entries.putIfAbsent(raw.substring(0, equals), raw.substring(equals + 1));
            }
        }
        return entries;
    }
}
