package io.muster.portal.slurmrest;

import static java.util.Objects.requireNonNullElse;

import io.muster.commands.text.Texts;
import io.muster.core.resource.GpuCount;
import io.muster.core.value.BadInputException;
import io.muster.portal.rest.Bodies;
import io.muster.portal.rest.CommandCall;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** Slurm's description of a job, turned into what one would have told sbatch or {@code scontrol update}. */
final class JobDescription {
    /** What sbatch passes over too. */
    private static final Set<String> IGNORED = Set.of(
            "cpu_frequency",
            "delay_boot",
            "extra",
            "kill_on_node_fail",
            "network",
            "oversubscribe",
            "profile",
            "tres_freq",
            "wait_all_nodes");

    /** A field whose value, read so, is that of sbatch's option and of scontrol's key; empty where either has none. */
    private record Field(String name, String option, String key, UnaryOperator<String> reader) {}

    private static final List<Field> FIELDS = List.of(
            field("name", "job-name", "JobName"),
            field("partition", "partition", "Partition"),
            field("account", "account", "Account"),
            field("qos", "qos", "QOS"),
            field("wckey", "wckey", "WCKey"),
            field("comment", "comment", "Comment"),
            field("admin_comment", "", "AdminComment"),
            field("clusters", "clusters", ""),
            field("user_id", "uid", ""),
            field("group_id", "gid", ""),
            field("array", "array", ""),
            field("dependency", "dependency", "Dependency"),
            field("nice", "nice", "Nice"),
            field("priority", "priority", "Priority"),
            field("time_limit", "time", "TimeLimit"),
            field("time_minimum", "time-min", "TimeMin"),
            new Field("begin_time", "begin", "StartTime", JobDescription::time),
            new Field("deadline", "deadline", "Deadline", JobDescription::time),
            count("tasks", "ntasks", "NumTasks"),
            count("cpus_per_task", "cpus-per-task", "CPUsPerTask"),
            count("tasks_per_node", "ntasks-per-node", "TasksPerNode"),
            count("tasks_per_socket", "ntasks-per-socket", ""),
            count("tasks_per_core", "ntasks-per-core", ""),
            count("ntasks_per_tres", "ntasks-per-gpu", ""),
            count("minimum_cpus_per_node", "mincpus", "MinCPUsNode"),
            count("sockets_per_node", "sockets-per-node", ""),
            count("threads_per_core", "threads-per-core", ""),
            count("temporary_disk_per_node", "tmp", ""),
            count("required_switches", "switches", "Switches"),
            field("memory_per_node", "mem", "MinMemoryNode"),
            field("memory_per_cpu", "mem-per-cpu", "MinMemoryCPU"),
            field("tres_per_node", "gres", "Gres"),
            field("gres", "gres", "Gres"),
            field("tres_per_task", "tres-per-task", "TresPerTask"),
            new Field(
                    "tres_per_job",
                    "gpus",
                    "TresPerJob",
                    text -> GpuCount.parseGres(text).toString()),
            new Field(
                    "tres_per_socket",
                    "gpus-per-socket",
                    "",
                    text -> GpuCount.parseGres(text).toString()),
            new Field("cpus_per_tres", "cpus-per-gpu", "", JobDescription::perGpu),
            new Field("memory_per_tres", "mem-per-gpu", "", JobDescription::perGpu),
            field("constraints", "constraint", "Features"),
            field("prefer", "prefer", "Prefer"),
            field("required_nodes", "nodelist", "ReqNodeList"),
            field("excluded_nodes", "exclude", "ExcNodeList"),
            field("licenses", "licenses", "Licenses"),
            field("reservation", "reservation", "ReservationName"),
            field("distribution", "distribution", ""),
            field("standard_input", "input", "StdIn"),
            field("standard_output", "output", "StdOut"),
            field("standard_error", "error", "StdErr"),
            field("open_mode", "open-mode", ""),
            field("current_working_directory", "", "WorkDir"),
            field("mail_user", "mail-user", "MailUser"),
            new Field(
                    "mail_type",
                    "mail-type",
                    "MailType",
                    text -> text.replace("TIME=100%", "TIME_LIMIT")
                            .replaceAll("TIME=(\\d+)%", "TIME_LIMIT_$1")
                            .replace("INVALID_DEPENDENCY", "INVALID_DEPEND")));

    private static final Map<String, String> FLAGS = Map.of(
            "KILL_INVALID_DEPENDENCY", "--kill-on-invalid-dep=yes",
            "NO_KILL_INVALID_DEPENDENCY", "--kill-on-invalid-dep=no",
            "SPREAD_JOB", "--spread-job",
            "USE_MIN_NODES", "--use-min-nodes");

    /** What has yet to be read. */
    private final ObjectNode fields;

    private final List<String> words = new ArrayList<>();

    JobDescription(ObjectNode fields) {
        this.fields = fields.deepCopy();
    }

    /** {@code ignored} hears the name of each field that has no effect. */
    CommandCall.Batch toBatch(Consumer<String> ignored) {
        String script = take("script");
        String folder = take("current_working_directory");
        List<String> environment = Bodies.environment(remove("environment"));
        List<String> command = Bodies.texts("argv", remove("argv"));
        cpus();
        FIELDS.stream()
                .filter(field -> !field.option.isEmpty())
                .forEach(field -> add("--" + field.option, read(field)));
        add("--nodes", nodes());
        add("--signal", warning());
        truth("requeue").ifPresent(allowed -> words.add(allowed ? "--requeue" : "--no-requeue"));
        for (String flag : List.of("hold", "contiguous", "overcommit")) {
            truth(flag).filter(on -> on).ifPresent(_ -> words.add("--" + flag));
        }
        exclusive().filter(on -> on).ifPresent(_ -> words.add("--exclusive"));
        List<String> flags = Bodies.texts("flags", remove("flags"));
        Bodies.expectOnly("flag", flags, FLAGS.keySet());
        flags.forEach(flag -> words.add(FLAGS.get(flag)));
        new TreeSet<>(IGNORED).stream().filter(name -> !isNeutral(remove(name))).forEach(ignored);
        refuseTheRest("");
        return new CommandCall.Batch(script, words, command, folder, environment);
    }

    /** Whether the job is to be held or released; call it before {@link #toSettings}. */
    Optional<Boolean> hold() {
        return truth("hold");
    }

    /** As {@code scontrol update} takes them. An empty string clears a value. */
    List<String> toSettings() {
        for (Field field : FIELDS) {
            if (field.key.isEmpty()) {
                continue;
            }
            boolean cleared = fields.path(field.name).isString()
                    && fields.path(field.name).asString().isEmpty();
            String value = read(field);
            if (cleared || !value.isEmpty()) {
                words.add(field.key + "=" + (field.name.equals("tres_per_job") && !cleared ? "gpu:" + value : value));
            }
        }
        add("NumNodes", nodes());
        add("NumCPUs", positive(take("minimum_cpus")));
        truth("requeue").ifPresent(allowed -> add("Requeue", allowed ? "1" : "0"));
        exclusive().ifPresent(whole -> add("OverSubscribe", whole ? "0" : "1"));
        refuseTheRest(" in an update");
        return words;
    }

    private void add(String key, String value) {
        if (!value.isEmpty()) {
            words.add(key + "=" + value);
        }
    }

    private String read(Field field) {
        String text = take(field.name);
        return text.isEmpty() ? "" : field.reader.apply(text);
    }

    private JsonNode remove(String name) {
        return requireNonNullElse(fields.remove(name), MissingNode.getInstance());
    }

    /** A list is joined by commas, and a number may be wrapped as Slurm's answers wrap it. Empty if it is not set. */
    private String take(String name) {
        JsonNode value = remove(name);
        if (!value.isObject()) {
            return String.join(",", Bodies.texts(name, value));
        }
        Bodies.expectOnly("field", value.propertyNames(), Set.of("set", "infinite", "number"));
        if (value.path("infinite").asBoolean(false)) {
            return name.equals("time_limit") ? "UNLIMITED" : "";
        }
        if (value.has("set") && !value.get("set").isBoolean()) {
            throw new BadInputException("In the field '%s', 'set' takes true or false.".formatted(name));
        }
        return value.path("set").asBoolean(true) ? Bodies.text(name, value.path("number")) : "";
    }

    private Optional<Boolean> truth(String name) {
        return switch (take(name).toLowerCase(Locale.ROOT)) {
            case "" -> Optional.empty();
            case "true", "yes", "1" -> Optional.of(true);
            case "false", "no", "0" -> Optional.of(false);
            default -> throw new BadInputException("The field '%s' takes true or false.".formatted(name));
        };
    }

    /** Later versions say {@code shared: ["none"]} for {@code exclusive: ["true"]}. */
    private Optional<Boolean> exclusive() {
        String shared = take("shared");
        String exclusive = take("exclusive");
        return switch ((shared.isEmpty() ? exclusive : shared).toLowerCase(Locale.ROOT)) {
            case "" -> Optional.empty();
            case "none", "user", "true" -> Optional.of(true);
            case "oversubscribe", "false" -> Optional.of(false);
            default -> throw new BadInputException("The field 'shared' takes none, user or oversubscribe.");
        };
    }

    private String nodes() {
        String given = take("nodes").replace(',', '-');
        String least = positive(take("minimum_nodes"));
        String most = positive(take("maximum_nodes"));
        return !given.isEmpty() ? given : most.isEmpty() ? least : (least.isEmpty() ? "1" : least) + "-" + most;
    }

    /** sbatch has no option for a job's total, so it is reached by more tasks or, if those are fixed, by larger ones. */
    private void cpus() {
        String total = positive(take("minimum_cpus"));
        if (total.isEmpty()) {
            return;
        }
        int least = Texts.count(total, 1);
        String tasks = positive(take("tasks"));
        String given = positive(take("cpus_per_task"));
        int each = given.isEmpty() ? 1 : Texts.count(given, 1);
        int count = tasks.isEmpty() ? Math.ceilDiv(least, each) : Texts.count(tasks, 1);
        fields.put("tasks", count).put("cpus_per_task", Math.max(each, Math.ceilDiv(least, count)));
    }

    private String warning() {
        String signal = positive(take("kill_warning_signal"));
        String seconds = take("kill_warning_delay");
        List<String> flags = Bodies.texts("kill_warning_flags", remove("kill_warning_flags"));
        Bodies.expectOnly("flag", flags, Set.of("BATCH_JOB"));
        return signal.isEmpty()
                ? ""
                : (flags.isEmpty() ? "" : "B:") + signal + (seconds.isEmpty() ? "" : "@" + seconds);
    }

    /** Generated clients send every field that they know, so only one that asks for something is refused. */
    private void refuseTheRest(String where) {
        fields.propertyStream()
                .filter(field -> !isNeutral(field.getValue()))
                .findFirst()
                .ifPresent(field -> {
                    throw new BadInputException("The field '%s' of a job is not supported%s. Leave it out."
                            .formatted(field.getKey(), where));
                });
    }

    private static boolean isNeutral(JsonNode value) {
        if (value.isContainer()) {
            return !value.path("set").asBoolean(true) || value.valueStream().allMatch(JobDescription::isNeutral);
        }
        return Bodies.text("", value).matches("|0|false");
    }

    private static Field field(String name, String option, String key) {
        return new Field(name, option, key, text -> text);
    }

    private static Field count(String name, String option, String key) {
        return new Field(name, option, key, JobDescription::positive);
    }

    private static String positive(String text) {
        return text.equals("0") ? "" : text;
    }

    /** Seconds since 1970, or anything that the commands read as a time. */
    static String time(String text) {
        return text.matches("[1-9]\\d*") ? "uts" + text : positive(text);
    }

    private static String perGpu(String text) {
        return text.replaceFirst("^(gres[:/])?gpu[:=]", "");
    }
}
