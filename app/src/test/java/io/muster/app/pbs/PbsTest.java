package io.muster.app.pbs;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.sim.Person;
import io.muster.app.sim.SimulatedTest;

/** Alice at a shell on the standard cluster, whose name is local. */
abstract class PbsTest extends SimulatedTest {
    Person alice() {
        return cluster.as("alice");
    }

    String qsub(String options) {
        return alice().withInput("true\n").out("qsub " + options);
    }

    /** One attribute of a job, finished or not; empty if it is not set. */
    String attribute(String job, String name) {
        return alice().run("qstat -xfw " + job).lines().stream()
                .filter(line -> line.startsWith("    " + name + " = "))
                .map(line -> line.substring(line.indexOf(" = ") + 3))
                .findFirst()
                .orElse("");
    }

    String state(String job) {
        return attribute(job, "job_state");
    }

    static void assertFails(Person.Result result, int status, String firstLine) {
        assertThat(result.err().lines().findFirst()).contains(firstLine);
        assertThat(result.status()).isEqualTo(status);
    }
}
