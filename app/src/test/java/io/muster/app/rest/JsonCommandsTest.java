package io.muster.app.rest;

import static io.muster.app.rest.Shapes.assertShapedLike;
import static io.muster.app.rest.Shapes.at;
import static io.muster.app.rest.Shapes.each;
import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.sim.Person;
import io.muster.app.sim.SimulatedTest;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** {@code --json} on Slurm's commands. */
class JsonCommandsTest extends SimulatedTest {
    private static final String TRAIN = "-J train -p gpu --gres=gpu:2 -c2 -t10 --mem=2000";

    @Test
    void everyFieldOfSlurmsRepliesIsThereWithItsType() {
        cluster.submit(TRAIN);
        cluster.submit("--hold --array=0-9%2");

        assertShapedLike("jobs", json("squeue --json"));
        assertShapedLike("jobs", json("scontrol show job --json"));
        assertShapedLike("node", json("scontrol --json show node gpu1"));
        assertShapedLike("partition", json("scontrol --json=v0.0.44 show partition gpu"));
        assertShapedLike("sinfo", json("sinfo --json -p gpu"));
        assertShapedLike("ping", json("scontrol ping --json"));
        cluster.exit("1", 0);
        assertShapedLike("sacct", json("sacct --json -j 1"));
    }

    @Test
    void squeueGivesWhatAJobAsksForAndHolds() {
        cluster.as("alice").submit(TRAIN + " --comment='a \"b\" é<i>'");

        JsonNode job = json("squeue --json").at("/jobs/0");

        assertThat(at(job, "job_id name user_name job_state nodes tres_per_node gres_detail"))
                .isEqualTo("1 train alice [RUNNING] gpu1 gres/gpu:2 [gpu:t4:2(IDX:0-1)]");
        assertThat(at(job, "time_limit memory_per_cpu/set memory_per_node/number job_resources/cpus"))
                .isEqualTo("{set:true,infinite:false,number:10} false 2000 2");
        assertThat(job.at("/end_time/number").asLong()).isEqualTo(cluster.now().getEpochSecond() + 600);
        assertThat(job.path("comment").asString()).isEqualTo("a \"b\" é<i>");
        assertThat(cluster.out("squeue --json")).contains("\"job_id\": 1,");
    }

    @Test
    void squeueHonoursItsFilters() {
        cluster.as("alice").submit("-J a");
        cluster.as("bob").submit("-J b --hold --array=3-4");

        assertThat(each(json("squeue --json -u alice").get("jobs"), "name")).containsExactly("a");
        assertThat(each(json("squeue --json -M local -l -t PD").get("jobs"), "array_task_string hold state_reason"))
                .containsExactly("3-4 true JobHeldUser");
        assertThat(each(json("squeue --json -r -j 2").get("jobs"), "array_task_id/number"))
                .containsExactly("3", "4");
        assertThat(each(json("squeue --json -s").get("steps"), "id")).containsExactly("1.batch");
        assertThat(json("squeue --json -p gpu").get("jobs")).isEmpty();
    }

    @Test
    void sacctGivesHowJobsAndStepsEnded() {
        cluster.submit("");
        cluster.as("alice").submit("");
        cluster.pass(Duration.ofSeconds(7));
        cluster.exit("1", 3);
        cluster.as("alice").out("scancel 2");

        assertThat(
                        each(
                                json("sacct --json").get("jobs"),
                                "state/current exit_code/status exit_code/return_code/number time/elapsed kill_request_user steps/0/step/id"))
                .containsExactly("[FAILED] [ERROR] 3 7  1.batch", "[CANCELLED] [SUCCESS] 0 7 alice 2.batch");
        assertThat(each(json("sacct --json -X -u alice").get("jobs"), "job_id steps"))
                .containsExactly("2 []");
    }

    @Test
    void sinfoGroupsNodesThatAreAlike() {
        cluster.out("scontrol update nodename=cpu4 state=drain reason=fan");

        assertThat(each(
                        json("sinfo --json -p batch").get("sinfo"),
                        "nodes/nodes node/state cpus/idle reason/description"))
                .containsExactlyInAnyOrder("[cpu1,cpu2] [IDLE] 8 ", "[cpu3] [IDLE] 4 ", "[cpu4] [IDLE,DRAIN] 0 fan");
        assertThat(json("sinfo --json -N -n cpu1").get("sinfo")).hasSize(2);
    }

    @Test
    void accountsSharesAndReservationsHaveJsonToo() {
        cluster.out("sacctmgr -i add account physics MaxJobs=3 GrpTRES=cpu=8");
        cluster.out("sacctmgr -i add user alice account=physics");
        cluster.out("scontrol create reservation ReservationName=r users=alice nodes=cpu1 starttime=now duration=60");

        assertThat(each(
                        json("sacctmgr --json show assoc account=physics").get("associations"),
                        "user max/jobs/active/number"))
                .containsExactly(" 3", "alice 3");
        assertThat(at(
                        json("sacctmgr --json show user alice withassoc"),
                        "users/0/default/account users/0/associations/0/account"))
                .isEqualTo("physics physics");
        assertThat(each(json("sacctmgr --json show account").get("accounts"), "name"))
                .contains("physics");
        assertThat(at(json("sacctmgr --json show qos"), "qos/0/name qos/0/limits/max/wall_clock/per/job/infinite"))
                .isEqualTo("normal true");
        assertThat(at(json("sacctmgr --json show tres"), "TRES/1/type TRES/1/id"))
                .isEqualTo("mem 2");
        assertThat(at(json("sacctmgr --json show cluster"), "clusters/0/name")).isEqualTo("local");
        assertThat(each(json("sshare --json -a -A physics").at("/shares/shares"), "name type"))
                .containsExactly("physics [ASSOCIATION]", "alice [USER]");
        assertThat(at(json("scontrol --json show reservation"), "reservations/0/node_list reservations/0/users"))
                .isEqualTo("cpu1 alice");
    }

    @Test
    void stdoutIsJsonEvenWithNothingToShow() {
        assertThat(json("scontrol --json show job").get("jobs")).isEmpty();
        assertThat(json("scontrol --json show licenses").get("licenses")).isEmpty();

        Person.Result unknown = cluster.run("scontrol --json show node nowhere");

        assertThat(Shapes.parse(unknown.out()).get("nodes")).isEmpty();
        assertThat(unknown.status()).isOne();
        assertThat(unknown.err()).contains("Node nowhere not found");
        assertThat(cluster.as("root")
                        .withTerminal()
                        .run("squeue --json=v0.0.37")
                        .err())
                .contains("v0.0.40 to v0.0.45");
        assertThat(cluster.run("scontrol --json show config").err()).contains("--json is not supported");
    }

    private JsonNode json(String command) {
        return Shapes.parse(cluster.out(command));
    }
}
