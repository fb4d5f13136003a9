package io.muster.app.control;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.sim.Person;
import io.muster.app.sim.SimulatedTest;
import io.muster.protocol.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OwnershipTest extends SimulatedTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "scancel 1",
                "scancel -f -s USR1 1",
                "scancel 1.batch",
                "scontrol hold 1",
                "scontrol requeue 1",
                "scontrol suspend 1",
                "scontrol update JobId=1 JobName=stolen",
                "scontrol update JobId=1 TimeLimit=1"
            })
    void aUserCannotTouchAnothersJob(String line) {
        String job = cluster.as("alice").submit("-J mine -t 30 -w cpu1");

        Person.Result result = cluster.as("bob").run(line);

        assertThat(result.status()).isNotZero();
        assertThat(result.err()).contains("Access/permission denied");
        assertThat(cluster.show(job, "%j %T %l")).isEqualTo("mine RUNNING 30:00");
        assertThat(cluster.node("cpu1").orders()).noneMatch(Order.Send.class::isInstance);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "scancel -u alice",
                "scancel -n mine",
                "scontrol hold jobname=mine",
                "scontrol update JobName=mine Nice=9"
            })
    void aFilterPassesOverOtherUsersJobs(String line) {
        String job = cluster.as("alice").submit("-J mine --begin=now+1hour");

        cluster.as("bob").run(line);

        assertThat(cluster.show(job, "%T %r %y")).isEqualTo("PENDING BeginTime 0");
    }

    @Test
    void aScriptIsWrittenOutOnlyForItsOwner() {
        String job = cluster.as("alice").submit("--hold");

        assertThat(cluster.as("bob").run("scontrol write batch_script " + job + " copy.sh"))
                .isEqualTo(new Person.Result(1, "", "job script retrieval failed: Invalid user id\n"));
        assertThat(cluster.files()).isEmpty();

        cluster.as("alice").out("scontrol write batch_script " + job + " copy.sh");
        assertThat(cluster.files().get("copy.sh").utf8())
                .startsWith("#!/bin/sh")
                .contains("true");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "NodeName=cpu1 State=DRAIN Reason=x",
                "NodeName=cpu1 State=IDLE",
                "PartitionName=debug MaxTime=90"
            })
    void onlyAnAdministratorChangesNodesAndPartitions(String settings) {
        assertThat(cluster.as("alice").run("scontrol update " + settings))
                .isEqualTo(new Person.Result(1, "", "slurm_update error: Access/permission denied\n"));
    }
}
