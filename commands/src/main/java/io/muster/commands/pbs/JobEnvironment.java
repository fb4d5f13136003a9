package io.muster.commands.pbs;

import io.muster.commands.allocation.Exports;
import io.muster.commands.allocation.JobOptions;
import io.muster.commands.shell.Shell;
import io.muster.commands.text.Texts;
import io.muster.core.value.Bytes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The variables that qsub sends with a job: a few about the submitter, and those of {@code -V} and {@code -v}. */
final class JobEnvironment {
    private static final List<String> OF_SUBMITTER = List.of("HOME", "LANG", "LOGNAME", "PATH", "MAIL", "SHELL", "TZ");

    /** What describes the job or the host that qsub is called from, and would mislead the new job. */
    private static final Pattern NOT_PASSED = Pattern.compile(
            "PBS_(O_.*|JOB.*|ARRAY_.*|NODE.*|VNODENUM|TASKNUM|ACCOUNT|QUEUE|ENVIRONMENT|MOMPORT)|NCPUS|ENVIRONMENT");

    /** One char to a byte, so that any value survives. */
    private final Map<String, String> passed = new LinkedHashMap<>();

    JobEnvironment(Attributes given, JobOptions job) {
        Shell shell = given.shell;
        Map<String, String> own = Exports.entries(Exports.toCommand(job, null, true));
        if (given.exportAll) {
            passed.putAll(own);
            passed.keySet().removeIf(NOT_PASSED.asMatchPredicate());
        }
        OF_SUBMITTER.forEach(name -> PbsLines.set(own.get(name), value -> passed.put("PBS_O_" + name, value)));
        passed.putIfAbsent(
                "PBS_O_LOGNAME", Bytes.ofUtf8(shell.caller().user().name()).raw());
        put("PBS_O_WORKDIR", shell.invocation().folder());
        put("PBS_O_SYSTEM", "Linux");
        for (String item : given.variables) {
            int equals = item.indexOf('=');
            if (equals > 0) {
                passed.put(item.substring(0, equals), item.substring(equals + 1));
            } else if (own.containsKey(item)) {
                passed.put(item, own.get(item));
            } else {
                given.warnings.add("-v names %s, which is not set. To keep a comma in a value, write -v \"A='x,y'\"."
                        .formatted(Texts.printable(Bytes.ofRaw(item).utf8())));
            }
        }
    }

    void put(String name, String value) {
        passed.put(name, Bytes.ofUtf8(value).raw());
    }

    Bytes bytes() {
        return Bytes.joinNul(passed.entrySet().stream()
                .map(entry -> Bytes.ofRaw(entry.getKey() + "=" + entry.getValue()))
                .toList());
    }
}
