package io.muster.portal.submit;

import io.muster.core.api.Request;
import io.muster.core.value.BadInputException;
import io.muster.portal.rest.CommandCall;
import io.muster.portal.web.Visit;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * What the form holds. Each field is an option on sbatch's command line, so it wins over the script's own directive.
 *
 * @param file the name of the script, and of a job that is given no other
 * @param once makes one job of a form that is sent twice
 */
public record JobForm(Map<String, String> values, String folder, String file, String script, String once) {
    /** {@code example} is shown while the field is empty. Those that are not {@code common} start folded away. */
    public record Field(String option, String label, String example, boolean common) {}

    public static final List<Field> FIELDS = List.of(
            new Field("job-name", "Name", "", true),
            new Field("partition", "Partition", "", true),
            new Field("time", "Time limit", "like 1:30:00", true),
            new Field("cpus-per-task", "CPUs per task", "like 4", true),
            new Field("mem", "Memory per node", "like 8G", true),
            new Field("gpus", "GPUs", "like 1 or a100:2", true),
            new Field("nodes", "Nodes", "like 2", false),
            new Field("ntasks", "Tasks", "like 16", false),
            new Field("array", "Array", "like 1-100%10", false),
            new Field("dependency", "Dependency", "like afterok:12", false),
            new Field("account", "Account", "", false),
            new Field("qos", "QOS", "", false),
            new Field("begin", "Not before", "like 18:00", false),
            new Field("output", "Log file", "like logs/%j.out", false));

    static JobForm starting(String folder, String file, String script) {
        return new JobForm(Map.of(), folder, file, script, UUID.randomUUID().toString());
    }

    /** Browsers send every line of a text area with a carriage return. */
    static JobForm sent(Visit visit) {
        return new JobForm(
                FIELDS.stream()
                        .collect(Collectors.toMap(
                                Field::option,
                                field -> visit.field(field.option()).strip())),
                visit.field("folder").strip(),
                visit.field("file"),
                visit.field("script").replace("\r\n", "\n"),
                visit.field("once"));
    }

    public String value(Field field) {
        return values.getOrDefault(field.option(), "");
    }

    public boolean usesUncommonFields() {
        return FIELDS.stream()
                .anyMatch(field -> !field.common() && !value(field).isEmpty());
    }

    /** As sbatch reads it. Throws what sbatch would say against it. */
    Request.Submit request(Visit visit) {
        if (script.isBlank()) {
            throw new BadInputException("The script is empty. Write the commands to run, or choose a template.");
        }
        List<String> options = FIELDS.stream()
                .filter(field -> !value(field).isEmpty())
                .map(field -> "--" + field.option() + "=" + value(field))
                .toList();
        var batch = new CommandCall.Batch(
                script, options, List.of(file.isEmpty() ? "job" : file), folder.replaceFirst("^~(/|$)", ""), List.of());
        // The browser may bring a sent form back, and changed it is another job.
        return new CommandCall(visit).draft(batch, once.isEmpty() ? null : once + batch);
    }
}
