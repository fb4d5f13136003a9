package io.muster.commands.allocation;

import io.muster.commands.shell.CommandException;
import io.muster.commands.shell.Shell;
import io.muster.commands.shell.Terminal;
import io.muster.commands.text.Texts;
import io.muster.core.value.Bytes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The environment that goes with a job, by {@code --export}. It is handled as bytes, so any value survives. */
public final class Exports {
    /** What describes the job that the command is called from, and would mislead the new one. */
    private static final Pattern OF_ENCLOSING_JOB = Pattern.compile(
            "SLURM_(JOB|ARRAY_|MEM_|NTASKS|NPROCS|NNODES|NODE|CPU|GPU|STEP|TASK|TRES_|RESTART_COUNT|DIST|OVERCOMMIT"
                    + "|THREADS_PER_CORE|EXPORT_ENV|GET_USER_ENV|PROCID|LOCALID|GTIDS).*|CUDA_VISIBLE_DEVICES");

    private static final Pattern LIST_ITEM = Pattern.compile("(?:'[^']*+'|\"[^\"]*+\"|[^,])++");

    private final JobOptions options;
    private final Shell shell;
    private final Map<String, String> own;
    private final Map<String, String> passed = new LinkedHashMap<>();

    private Exports(JobOptions options, boolean newJob) {
        this.options = options;
        this.shell = options.shell;
        this.own = entries(shell.invocation().rawEnvironment());
        if (newJob && nested(options)) {
            own.keySet().removeIf(name -> OF_ENCLOSING_JOB.matcher(name).matches());
        }
    }

    /** For a batch script. Also turns on the login environment where the list leaves the job without one. */
    public static Bytes toScript(JobOptions options, @Nullable String export, @Nullable String file) {
        boolean chosen = export != null || file != null || options.batch.loginEnvironment();
        if (!nested(options) && !chosen && options.variables.isEmpty()) {
            return options.shell.invocation().rawEnvironment();
        }
        var exports = new Exports(options, true);
        String list =
                export == null || export.isEmpty() ? (file == null ? "ALL" : "NIL") : Values.raw(options.shell, export);
        exports.choose(list, file);
        if (items(list).stream().noneMatch(item -> item.matches("(?i)ALL|NIL"))) {
            options.batch.loginEnvironment(true);
        }
        if (export != null) {
            exports.passed.put("SLURM_EXPORT_ENV", list);
        }
        if (options.batch.loginEnvironment() || (export != null && !list.equalsIgnoreCase("ALL"))) {
            exports.passed.put("SLURM_GET_USER_ENV", "1");
        }
        return exports.joined();
    }

    /**
     * For srun's tasks or salloc's command.
     *
     * @param newJob they belong to another job than the caller does
     */
    public static Bytes toCommand(JobOptions options, @Nullable String export, boolean newJob) {
        if (export == null && options.variables.isEmpty() && !(newJob && nested(options))) {
            return options.shell.invocation().rawEnvironment();
        }
        var exports = new Exports(options, newJob);
        exports.choose(export == null || export.isEmpty() ? "ALL" : Values.raw(options.shell, export), null);
        if (export != null && items(export).stream().anyMatch("ALL"::equalsIgnoreCase)) {
            exports.preferCallers();
        }
        return exports.joined();
    }

    private static boolean nested(JobOptions options) {
        return options.shell.variable("SLURM_JOB_ID").isPresent();
    }

    private static List<String> items(String list) {
        return LIST_ITEM
                .matcher(list)
                .results()
                .map(item -> item.group().stripLeading())
                .toList();
    }

    private void choose(String list, @Nullable String file) {
        List<String> items = items(list);
        boolean all = items.stream().anyMatch("ALL"::equalsIgnoreCase);
        own.forEach((name, value) -> {
            if (all || name.startsWith("SLURM_")) {
                passed.put(name, value);
            }
        });
        if (file != null) {
            passed.putAll(entries(read(file)));
        }
        items.forEach(this::pass);
    }

    /** With ALL, srun(1) lets the caller's own value beat one in the list, unlike sbatch. */
    private void preferCallers() {
        own.forEach((name, value) -> {
            if (!value.equals(passed.put(name, value))
                    && options.shell.variable("SLURM_EXPORT_ENV").isEmpty()) {
                options.warnings.add("--export=ALL keeps your own %1$s. To change it, write %1$s=VALUE before srun."
                        .formatted(Texts.printable(name)));
            }
        });
    }

    private Bytes joined() {
        options.variables.forEach(
                (name, value) -> passed.put(name, Bytes.ofUtf8(value).raw()));
        return Bytes.joinNul(passed.entrySet().stream()
                .map(entry -> Bytes.ofRaw(entry.getKey() + "=" + entry.getValue()))
                .toList());
    }

    private void pass(String item) {
        int equals = item.indexOf('=');
        if (equals == 0) {
            throw new CommandException(
                    SharedTable.BAD_OPTION,
                    options.client.command() + ": error: Invalid --export specification",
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

    /** Names and values, one char to a byte. */
    public static Map<String, String> entries(Bytes environment) {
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
