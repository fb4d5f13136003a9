package io.muster.app.sbatch;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.sim.Person;
import io.muster.app.sim.SimulatedTest;
import io.muster.core.value.Bytes;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Scripts as people really write and save them. */
class ScriptsAsWrittenTest extends SimulatedTest {
    private static final String CLEAN = "#!/bin/sh\n#SBATCH -J clean\n#SBATCH -t 5\necho hello\n";

    private Person.Result submit(Bytes script) {
        return cluster.as("alice").withTerminal().withInput(script).run("sbatch --parsable");
    }

    private Person.Result submitDirectives(String lines) {
        return submit(Bytes.ofUtf8("#!/bin/sh\n" + lines + "\ntrue\n"));
    }

    private Bytes launchedScript() {
        return cluster.launches().getLast().payload().script();
    }

    @ParameterizedTest
    @CsvSource({
        "crlf,carriage returns",
        "cr,carriage returns",
        "bom,byte order mark",
        "blank,blank space",
        "all,byte order mark"
    })
    void scriptSavedByAnotherEditorRunsExactlyAsTheCleanOne(String damage, String warning) {
        String saved = switch (damage) {
            case "crlf" -> CLEAN.replace("\n", "\r\n");
            case "cr" -> CLEAN.replace("\n", "\r");
            case "bom" -> "\uFEFF" + CLEAN;
            case "blank" -> "\n  \n" + CLEAN;
            default -> "\uFEFF\r\n" + CLEAN.replace("\n", "\r\n");
        };

        assertThat(submit(Bytes.ofUtf8(saved)).err()).contains(warning);
        assertThat(launchedScript().utf8()).isEqualTo(CLEAN);
        assertThat(cluster.show("1", "%j %l")).isEqualTo("clean 5:00");
    }

    @Test
    void anyOtherScriptIsStoredByteForByte() {
        Bytes script =
                Bytes.ofRaw("#!/bin/sh\n#SBATCH -t 5 # dur\u00E9e\n# caf\u00E9\nexit\n\0\u00FF\r\n\u001F\u008B\r");

        assertThat(submit(script).err()).isEmpty();
        assertThat(launchedScript()).isEqualTo(script);
    }

    @Test
    void utf16IsRefusedByName() {
        Person.Result result = submit(Bytes.of(CLEAN.getBytes(StandardCharsets.UTF_16)));

        assertThat(result.status()).isOne();
        assertThat(result.err()).contains("UTF-16");
    }

    @Test
    void warningsReachOnlyATerminalButAreKeptOnTheJob() {
        Person.Result result =
                cluster.as("alice").withInput(CLEAN.replace("\n", "\r\n")).run("sbatch");

        assertThat(result).isEqualTo(new Person.Result(0, "Submitted batch job 1\n", ""));
        assertThat(cluster.out("muster why 1")).contains("carriage returns");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\u2013time=5",
                "\u2014time 5",
                "\u2013\u2013time=5",
                "-\u2013time=5",
                "\u2013t 5",
                "\u2212t5",
                "--time\u00A05",
                "\u00A0-t\u202F5",
                "--time=\u201C5\u201D"
            })
    void pastedPunctuationIsReadAsMeantWithAWarningThatGivesTheLine(String options) {
        assertThat(submitDirectives("\n#SBATCH " + options).err()).contains("warning: Line 3:");
        assertThat(cluster.show("1", "%l")).isEqualTo("5:00");
    }

    @Test
    void lineNumbersAreThoseOfTheFile() {
        assertThat(submit(Bytes.ofUtf8("\n\n#!/bin/sh\n#SBATCH --time=soon\n")).err())
                .contains("Line 4 of the script", "'soon'");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            ignoreLeadingAndTrailingWhitespace = false,
            value = {
                "set -e;#SBATCH -t 5|a command comes before it",
                "  #SBATCH -t 5|indented",
                "#SBARCH -t 5|Did you mean #SBATCH",
                "#sbatch -t 5|Did you mean #SBATCH",
                "#BSUB -W 300|#BSUB"
            })
    void directivesThatDoNotCountAreIgnoredWithAWarning(String lines, String warning) {
        assertThat(submitDirectives(lines.replace(';', '\n')).err()).contains(warning);
        assertThat(cluster.show("1", "%l")).isEqualTo("1:00:00");
    }

    @Test
    void directivesSwitchedOffOnPurposeDrawNoWarning() {
        assertThat(submitDirectives("##SBATCH -t 5\n# SBATCH -t 5\n# batch -- the big one")
                        .err())
                .isEmpty();
    }

    @Test
    void variablesAreNotExpanded() {
        assertThat(submitDirectives("#SBATCH -o $HOME/x").err()).contains("no shell expands");
        assertThat(cluster.out("squeue -h -O StdOut:")).isEqualTo("/work/$HOME/x");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "#SBATCH -J \"a #b\" # note|Name|a #b",
                "#SBATCH -J a\\ b\\#c|Name|a b#c",
                "#SBATCH --out=a|StdOut|/work/a",
                "#SBATCH --err=a|StdErr|/work/a",
                "#SBATCH --job=a|Name|a",
                "#SBATCH --constrain=amd|NodeList|cpu3",
                "#SBATCH --tasks=2|NumTasks|2",
                "#SBATCH --tasks-per-node=2|NumTasks|2",
                "#SBATCH --qos normal|QOS|normal",
                "#SBATCH -N1 -n2|NumCPUs|2",
                "#SBATCH--time=5|TimeLimit|5:00",
                "#SBATCH --mail-type=all|State|RUNNING",
                "#SBATCH --signal=B:SIGUSR1@90|State|RUNNING",
                "#SBATCH -t 3;#SBATCH -t 4|TimeLimit|4:00",
                "#SBATCH --mem=2GB|MinMemory|2048M",
                "#SBATCH --mem=2gb|MinMemory|2048M",
                "#SBATCH --mem=2Gb|MinMemory|2048M",
                "#SBATCH --mem=2g|MinMemory|2048M",
                "#SBATCH --mem=2.5G|MinMemory|2560M",
                "#SBATCH -t 1h|TimeLimit|1:00:00",
                "#SBATCH -t 2h30m|TimeLimit|2:30:00",
                "#SBATCH -t 5:00|TimeLimit|5:00",
                "#SBATCH -t 1-2:00|TimeLimit|1-02:00:00",
                "#SBATCH -t 1-12|TimeLimit|1-12:00:00",
                "#SBATCH -t 00:90:00|TimeLimit|1:30:00",
                "#SBATCH -t 0:0:30|TimeLimit|1:00"
            })
    void spellingsAreAcceptedSilently(String lines, String field, String value) {
        assertThat(submitDirectives(lines.replace(';', '\n')).err()).isEmpty();
        assertThat(cluster.out("squeue -h --noconvert -O " + field + ":")).isEqualTo(value);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "--cpus=2|'--cpus-per-gpu' '--cpus-per-task'",
                "-t 1.5|Write 01:30:00 for hours, or 1:30 for minutes",
                "--workdir=x|use --chdir",
                "--cpus-per-tsak=2|Did you mean --cpus-per-task?",
                "-J my job|quote a value",
                "-J \"open|Unmatched",
                "--bb=r|--bb is not supported",
                "hetjob|Heterogeneous"
            })
    void mistakesAreRefusedWithTheFix(String options, String message) {
        Person.Result result = submitDirectives("#SBATCH " + options);

        assertThat(result.status()).isNotZero();
        assertThat(result.err()).contains(message);
        assertThat(cluster.out("squeue -h")).isEmpty();
    }
}
