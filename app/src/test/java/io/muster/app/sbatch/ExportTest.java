package io.muster.app.sbatch;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.sim.Person;
import io.muster.app.sim.SimulatedTest;
import io.muster.core.value.Bytes;
import io.muster.protocol.Order;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExportTest extends SimulatedTest {
    private Order.Launch launch(Person person, String options) {
        person.submit(options);
        return cluster.launches().getLast();
    }

    private static List<String> environment(Order.Launch launch) {
        return launch.payload().environment().splitNul().stream()
                .map(Bytes::utf8)
                .toList();
    }

    @Test
    void jobSubmittedFromInsideAnotherInheritsNothingThatDescribesIt() {
        Person inside = cluster.as("alice");
        for (String entry : List.of(
                "SLURM_JOB_ID=7",
                "SLURM_MEM_PER_CPU=100",
                "SLURM_NTASKS=4",
                "SLURM_ARRAY_TASK_ID=2",
                "SLURM_RESTART_COUNT=1",
                "CUDA_VISIBLE_DEVICES=3",
                "MINE=1")) {
            inside = inside.withVariable(entry);
        }

        assertThat(environment(launch(inside, "--mem=1G"))).containsExactlyInAnyOrder("MINE=1", "TZ=UTC");
    }

    @ParameterizedTest
    @CsvSource({"ALL,false", "NONE,true", "NIL,false", "TZ,true", "'ALL,A=1',false"})
    void loginEnvironmentFillsInForWhatIsNotExported(String list, boolean login) {
        assertThat(launch(cluster.as("alice"), "--export=" + list)
                        .job()
                        .spec()
                        .batch()
                        .loginEnvironment())
                .isEqualTo(login);
    }

    @Test
    void quotesKeepACommaInAValue() {
        assertThat(environment(launch(cluster.as("alice"), "--export=A=\"x,y\",B=2")))
                .contains("A=\"x,y\"", "B=2")
                .doesNotContain("TZ=UTC");
    }

    @Test
    void exportFileReplacesTheEnvironment() {
        cluster.files().put("vars", Bytes.ofUtf8("A=1\0B=two\nlines\0"));

        assertThat(environment(launch(cluster.as("alice"), "--export-file=vars")))
                .containsExactly("A=1", "B=two\nlines");
    }

    @Test
    void memoryOptionOfALaterSourceReplacesAnotherKind() {
        cluster.as("alice").withInput("#!/bin/sh\n#SBATCH --mem=4G\n").out("sbatch -c2 --mem-per-cpu=100");

        assertThat(cluster.out("squeue -h -O tres-alloc:")).contains("mem=200M");
    }
}
