package io.muster.app.pbs;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.sim.Person;
import io.muster.core.job.JobFiles;
import io.muster.core.value.Bytes;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QsubTest extends PbsTest {
    private static final String SCRIPT =
            "#PBS -N first -l nodes=2:ppn=2#excl\n  #PBS -l walltime=10:00 # brief\n#PBS -v C='x,y'\necho\n#PBS -q late\n";

    private List<String> environment() {
        return cluster.launches().getLast().payload().environment().splitNul().stream()
                .map(Bytes::utf8)
                .toList();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void directivesCountUpToTheFirstCommandHoweverTheScriptWasSaved(boolean onWindows) {
        String job = alice().withInput(onWindows ? "\uFEFF" + SCRIPT.replace("\n", "\r\n") : SCRIPT)
                .out("qsub");

        assertThat(job).isEqualTo("1.local");
        assertThat(cluster.show("1", "%j %P %l %D %C")).isEqualTo("first batch 10:00 2 8");
        assertThat(cluster.launches().getLast().payload().script().utf8()).isEqualTo(SCRIPT);
        assertThat(environment()).contains("C=x,y");
        assertThat(cluster.out("muster why " + job)).contains("Line 5: this #PBS is ignored");
    }

    @Test
    void commandLineBeatsDirectivesEvenInTheOtherForm() {
        alice().withInput(SCRIPT).out("qsub -N second -l select=1:ncpus=3");

        assertThat(cluster.show("1", "%j %l %D %C")).isEqualTo("second 10:00 1 3");
    }

    @Test
    void prefixOfDirectivesCanBeChanged() {
        Person writer = alice().withInput("#PBS -N usual\n#X -N other\n");

        assertThat(attribute(writer.out("qsub -C #X"), "Job_Name")).isEqualTo("other");
        assertThat(attribute(writer.withVariable("PBS_DPREFIX=").out("qsub"), "Job_Name"))
                .isEqualTo("STDIN");
    }

    @Test
    void everyWrongDirectiveIsReportedWithItsLine() {
        Person.Result result = alice().withInput("#!/bin/sh\n#PBS -j x\n#PBS -N ok\n#PBS -l mem=1gb, ncpus=2\n")
                .run("qsub");

        assertFails(result, 2, "qsub: illegal -j value");
        assertThat(result.err()).contains("line 2 of", "'ncpus=2' is not an option", "line 4 of");
    }

    @Test
    void jobGetsOnlyTheVariablesThatArePassed() {
        Person sender = alice().withVariable("A=1")
                .withVariable("B=2")
                .withVariable("PBS_ARRAY_INDEX=7")
                .withInput("true");

        sender.out("qsub -v A,D=4");
        assertThat(environment())
                .contains("A=1", "D=4", "PBS_O_TZ=UTC", "PBS_O_WORKDIR=/work")
                .doesNotContain("B=2", "TZ=UTC");
        sender.out("qsub -V");
        assertThat(environment()).contains("A=1", "B=2").doesNotContain("PBS_ARRAY_INDEX=7");
    }

    @ParameterizedTest
    @CsvSource({
        "-N 5%j, /work/5%j.o1, /work/5%j.e1",
        "-J 2-3, /work/STDIN.o1.2, /work/STDIN.e1.2",
        "-o head:logs/ -e /tmp/e, /work/logs/1.local.OU, /tmp/e",
        "-J 2-3 -o o.^array_index^ -e logs/, /work/o.2, /work/logs/1[2].local.ER",
        "-j oe, /work/STDIN.o1, /work/STDIN.o1",
        "-j eo, /work/STDIN.e1, /work/STDIN.e1",
        "-k o, /home/alice/STDIN.o1, /work/STDIN.e1",
        "-k oed -o x, /work/x, /work/STDIN.e1"
    })
    void outputGoesWherePbsPutsIt(String options, String output, String error) {
        qsub(options);

        assertThat(JobFiles.of(cluster.launches().getFirst().job()))
                .isEqualTo(new JobFiles("/dev/null", output, error));
    }

    @Test
    void dependentJobIsHeldAndThenRunsOrIsDeleted() {
        String parent = qsub("");
        String ifWell = qsub("-W depend=afterok:" + parent);
        String ifNot = qsub("-W depend=afternotok:1,after:1");
        assertThat(List.of(state(ifWell), attribute(ifWell, "depend"))).containsExactly("H", "afterok:1.local");

        cluster.exit("1", 3);

        assertThat(List.of(state(ifWell), state(ifNot))).containsExactly("F", "R");
        assertThat(attribute(parent, "Exit_status")).isEqualTo("3");
    }

    @Test
    void jobSubmittedWithOnWaitsForThoseThatComeBeforeIt() {
        String last = qsub("-W depend=on:2");
        qsub("-W depend=beforeok:" + last);
        cluster.exit("2", 0);
        assertThat(state(last)).isEqualTo("H");

        qsub("-W depend=beforeany:" + last);
        assertThat(state(last)).isEqualTo("H");
        cluster.exit("3", 1);

        assertThat(state(last)).isEqualTo("R");
    }

    @ParameterizedTest
    @CsvSource({
        "1300, 2030-01-15T13:00:00",
        "1100.30, 2030-01-16T11:00:30",
        "141200, 2030-02-14T12:00:00",
        "203103011200, 2031-03-01T12:00:00"
    })
    void jobWaitsForItsStartTime(String given, String meant) {
        assertThat(state(qsub("-a " + given))).isEqualTo("W");
        assertThat(cluster.show("1", "%S")).isEqualTo(meant);
    }

    @Test
    void walltimeIsKeptToTheSecond() {
        String job = qsub("-l walltime=5");

        cluster.pass(Duration.ofSeconds(6));

        assertThat(attribute(job, "Exit_status")).isEqualTo("-29");
        assertThat(cluster.out("muster why " + job)).contains("-l walltime=");
    }

    @Test
    void holdsAlterationsAndDeletionsReachSqueue() {
        String job = qsub("-h -j oe");
        alice().out("qalter -N renamed -j n -P tide -p -7 " + job);
        alice().out("qmove debug 1");
        assertThat(cluster.show("1", "%j %P %r %y")).isEqualTo("renamed debug JobHeldUser 7");
        assertThat(attribute(job, "Error_Path")).isEqualTo("head:/work/STDIN.e1");

        cluster.out("qhold -h o " + job);
        assertFails(alice().run("qrls " + job), 159, "qrls: Unauthorized Request  1.local");
        cluster.out("qrls -h o " + job);
        assertFails(
                alice().run("qalter -l ncpus=2 1"), 167, "qalter: Cannot modify attribute while job running  1.local");
        assertFails(cluster.as("bob").run("qdel 1"), 159, "qdel: Unauthorized Request  1.local");

        assertFails(alice().run("qdel 99 1"), 153, "qdel: Unknown Job Id 99.local");
        assertThat(attribute(job, "Exit_status")).isEqualTo("271");
        assertFails(alice().run("qdel 1"), 35, "qdel: Job has finished 1.local");
        assertFails(alice().run("qdel 1x"), 1, "qdel: illegally formed job identifier: 1x");
    }

    @Test
    void sbatchReadsPbsLinesUnlessToldNotTo() {
        Person writer =
                alice().withInput("#!/bin/sh\n#PBS -l nodes=2:ppn=4,walltime=10:00,foo=1 -N theirs\n#PBS -X\ntrue\n");

        assertThat(writer.withTerminal().run("sbatch -H").err()).contains("foo is ignored", "-X is ignored");
        writer.out("sbatch -H -J mine -t 5");
        writer.out("sbatch -H --ignore-pbs");
        assertFails(
                alice().withInput("#!/bin/sh\n#PBS -W depend=afterok:99\n").run("sbatch"),
                1,
                "sbatch: Unknown Job Id 99.local");

        assertThat(cluster.out("squeue -h -S i -o '%j %D %C %l'").lines())
                .containsExactly("theirs 2 8 10:00", "mine 2 8 5:00", "sbatch 1 1 1:00:00");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "lines are for the old cluster",
                "-q elsewhere",
                "-l select=1:ncpus=1+1:ncpus=2",
                "-l nodes=900",
                "-l walltime=${TIME}"
            })
    void pbsLinesThatCannotBeHonouredDoNotStopAScriptWithSbatchLines(String line) {
        Person writer = alice().withInput("#!/bin/sh\n#PBS -N theirs\n#PBS " + line + "\n#SBATCH -J mine\ntrue\n");

        writer.out("sbatch --test-only");
        assertThat(writer.withTerminal().run("sbatch -H").err()).contains("The #PBS lines are ignored");

        assertThat(cluster.out("squeue -h -o '%j %D'")).isEqualTo("mine 1");
    }

    @Test
    void commandsAnswerAsOpenPbsOrSayThatMusterLacksThem() {
        assertThat(cluster.out("qsub --version")).isEqualTo("pbs_version = 23.06.06");
        assertThat(cluster.out("qalter --help")).contains("-l RESOURCES");
        assertThat(cluster.run("qmgr").err()).contains("has no qmgr");
    }
}
