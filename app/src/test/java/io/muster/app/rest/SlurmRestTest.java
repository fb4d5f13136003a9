package io.muster.app.rest;

import static io.muster.app.rest.Shapes.assertShapedLike;
import static io.muster.app.rest.Shapes.at;
import static io.muster.app.rest.Shapes.each;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.portal.PortalTest;
import io.muster.app.portal.WebClient;
import io.muster.core.api.Reply;
import io.muster.core.api.Request;
import io.muster.core.user.Caller;
import io.muster.core.user.Identity;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;

/** slurmrestd's routes, and the tokens that open them. */
class SlurmRestTest extends PortalTest {
    private static final String V = "/slurm/v0.0.44/";
    private static final String SCRIPT = "'script': '#!/bin/sh\\ntrue\\n'";
    private static final String ERROR = "errors/0/error_number";

    @Test
    void theSampleRequestsGetRepliesInTheSamplesShapes() {
        Program root = as("root");
        String request = Shapes.sample("submit.request").toString();

        assertShapedLike("submit", root.call("POST", V + "job/submit", request).json());
        cluster.submit("--hold --array=0-9%2");
        assertShapedLike("ping", root.get(V + "ping"));
        assertShapedLike("jobs", root.get(V + "jobs"));
        assertShapedLike("node", root.get(V + "node/gpu1"));
        assertShapedLike("partition", root.get(V + "partition/gpu"));
        assertShapedLike("job-unknown", root.call("GET", V + "job/99", "").json());
        assertShapedLike(
                "submit-refused",
                root.call("POST", V + "job/submit", request.replace("\"gpu\"", "\"none\""))
                        .json());
        assertShapedLike("cancel", root.call("DELETE", V + "job/1", "").json());
        assertShapedLike("sacct", root.get("/slurmdb/v0.0.44/job/1"));
    }

    @Test
    void aSubmissionsFieldsDoWhatSbatchsOptionsDo() {
        long begin = cluster.now().getEpochSecond() + 3600;
        Program.Answer answer = submit(as("alice"), """
                'name': 'a b|é', 'partition': 'gpu', 'tres_per_job': 'gres/gpu=2', 'minimum_nodes': 1, 'maximum_nodes': 2,
                'tasks': 2, 'minimum_cpus': 4, 'time_limit': 10, 'memory_per_cpu': {'set': true, 'number': 100},
                'memory_per_node': {'set': false, 'number': 0}, 'hold': true, 'requeue': false, 'array': '1-3', 'container': '',
                'begin_time': {'set': true, 'number': %d}, 'mail_type': ['END', 'TIME=90%%'], 'shared': ['none'], 'user_id': '1001',
                'current_working_directory': 'runs', 'standard_output': 'o.txt', 'argv': ['job.sh', '-x'], 'network': 'ib',
                'kill_warning_signal': 'USR1', 'environment': ['A=b c', 'TZ=Asia/Tokyo']""".formatted(begin));

        assertThat(answer.at("job_id warnings/0/description")).isEqualTo("200 1 The field 'network' has no effect.");
        assertThat(cluster.show("1", "%i|%j|%u|%P|%l|%C|%m|%r|%S|%Z|%o"))
                .isEqualTo(
                        "1_[1-3]|a b|é|alice|gpu|10:00|4|100M|JobHeldUser|2030-01-15T13:00:00|/home/alice/runs|/home/alice/runs/job.sh -x");
        assertThat(cluster.out("scontrol show job 1"))
                .contains(
                        "Requeue=0",
                        "NumNodes=1-2",
                        "TresPerJob=gres/gpu:2",
                        "MailType=END,TIME_LIMIT_90",
                        "OverSubscribe=NO",
                        "runs/o.txt");
        assertThat(cluster.out("sacct -j 1 --env-vars")).contains("A=b c");
    }

    @Test
    void olderVersionsSendTheScriptApartAndItsDirectivesCount() {
        Program.Answer answer = as("bob").call("POST", "/slurm/v0.0.40/job/submit/", """
                {'script': '#!/bin/sh\\r\\n#SBATCH -c2 -J theirs\\r\\ntrue', 'job': {'name': 'ours', 'environment': {'A': 1}}}""");

        assertThat(answer.at("meta/plugin/data_parser")).isEqualTo("200 data_parser/v0.0.40");
        assertThat(cluster.show("1", "%j %C %Z")).isEqualTo("ours 2 /home/bob");
    }

    @Test
    void whatCannotBeDoneIsRefusedWithItsCauseAndQueuesNothing() {
        Program alice = as("alice");
        String why = ERROR + " errors/0/description";

        assertThat(submit(alice, "'partition': 'none'").at(ERROR + " errors/0/error"))
                .isEqualTo("422 2000 Invalid partition name specified");
        assertThat(submit(alice, "'memory_per_node': 99999").at(why))
                .startsWith("422 2014")
                .contains("99999M");
        assertThat(submit(alice, "'user_id': 'root'").at(ERROR)).isEqualTo("403 2002");
        assertThat(submit(alice, "'container': '/x'").at(why))
                .startsWith("400 9001")
                .contains("'container'");
        assertThat(submit(alice, "'tasks': 'many'").at(why)).startsWith("400").contains("many");
        assertThat(submit(alice, "'required_nodes': ['/etc/hostname']").at(why))
                .startsWith("400")
                .contains("cannot use files");
        assertThat(submit(alice, "'name': 'a\\u0000b'").at(why))
                .startsWith("400")
                .contains("NUL");
        assertThat(submit(alice, "'name': {'a': 1}").status()).isEqualTo(400);
        assertThat(alice.call("POST", V + "job/submit", "{'job': {}}").at(why))
                .startsWith("400")
                .contains("no script");
        assertThat(submit(alice, "'time_limit': {'set': 'x'}").status()).isEqualTo(400);
        assertThat(alice.call("POST", V + "job/submit", "{'job': {'script': 'ls'}}")
                        .at(why))
                .contains("The first line must");
        assertThat(alice.call("POST", V + "job/submit", "{'job':").at(why))
                .startsWith("400")
                .contains("not JSON");
        assertThat(alice.call("GET", "/slurm/v0.0.37/ping", "").at(why))
                .startsWith("404")
                .contains("v0.0.40 to");
        assertThat(alice.call("GET", V + "job/7", "").at(ERROR + " jobs")).isEqualTo("404 2017 []");
        assertThat(alice.call("GET", V + "node/x", "").at(ERROR)).isEqualTo("404 2018");
        assertThat(cluster.out("squeue -h")).isEmpty();
    }

    @Test
    void ownersChangeSignalAndCancelTheirJobsAndNobodyElseDoes() {
        Program alice = as("alice");
        cluster.as("alice").submit("--hold --comment=old");

        assertThat(as("bob").call("POST", V + "job/1", "{'name': 'his'}").at(ERROR))
                .isEqualTo("403 2002");
        assertThat(as("bob").call("DELETE", V + "job/1", "").at(ERROR)).isEqualTo("403 2002");
        assertThat(alice.call("POST", V + "job/1", "{'array': '1-2'}").status()).isEqualTo(400);
        assertThat(alice.call(
                                "POST",
                                V + "job/1",
                                "{'name': 'new', 'comment': '', 'time_limit': {'number': 5}, 'hold': false}")
                        .at("errors"))
                .isEqualTo("200 []");
        assertThat(cluster.show("1", "%j %k %l %T")).isEqualTo("new (null) 5:00 RUNNING");
        assertThat(alice.call("DELETE", V + "job/1?signal=USR1&flags=BATCH_JOB", "")
                        .status())
                .isEqualTo(200);
        assertThat(cluster.show("1", "%T")).isEqualTo("RUNNING");
        assertThat(alice.call("DELETE", V + "job/1", "").at("warnings")).isEqualTo("200 []");
        assertThat(alice.call("DELETE", V + "job/1", "").at("warnings/0/description"))
                .startsWith("200 Job 1 has already ended");
        assertThat(alice.call("DELETE", V + "job/2", "").at(ERROR)).isEqualTo("404 2017");
        assertThat(each(Shapes.parse(cluster.out("muster audit --json --way=rest")), "user action"))
                .containsExactly("alice cancel job", "alice signal job", "alice release job", "alice update job");
    }

    @Test
    void nodesAreDrainedAndHistoryIsFiltered() {
        cluster.exit(cluster.as("alice").submit(""), 1);
        cluster.as("bob").submit("");
        Program bob = as("bob");

        assertThat(bob.call("POST", V + "node/cpu4", "{'state': ['DRAIN'], 'reason': 'fan'}")
                        .status())
                .isEqualTo(403);
        assertThat(as("root")
                        .call("POST", V + "node/cpu4", "{'state': ['DRAIN'], 'reason': 'fan'}")
                        .status())
                .isEqualTo(200);
        assertThat(at(bob.get(V + "nodes"), "nodes/3/state nodes/3/reason")).isEqualTo("[IDLE,DRAIN] fan");
        assertThat(each(bob.get(V + "partitions").get("partitions"), "name")).containsExactly("batch", "debug", "gpu");
        String history = "/slurmdb/v0.0.44/jobs?start_time=" + (cluster.now().getEpochSecond() - 60);
        assertThat(each(bob.get(history).get("jobs"), "user")).containsExactly("alice", "bob");
        assertThat(each(
                        bob.get(history + "&end_time=now&state=FAILED&skip_steps=true")
                                .get("jobs"),
                        "user steps"))
                .containsExactly("alice []");
        assertThat(bob.call("GET", history + "&users=nobody", "").at(ERROR)).isEqualTo("422 2010");
        assertThat(bob.call("GET", history + "&exit_code=1", "").status()).isEqualTo(400);
    }

    @Test
    void aTokenOutlivesARestartButNotItsLifespan() {
        String token = cluster.as("alice").out("scontrol token lifespan=60").replace("SLURM_JWT=", "");
        cluster.restart();

        assertThat(ping("X-SLURM-USER-TOKEN", token, "X-SLURM-USER-NAME", "alice"))
                .isEqualTo("200 alice");
        cluster.pass(Duration.ofSeconds(60));
        assertThat(ping("X-SLURM-USER-TOKEN", token)).isEqualTo("401 1007");
    }

    @Test
    void aTokenServesOnlyItsOwnUserUnlessItIsRoots() {
        String alices = as("alice").token();
        String[] parts = alices.split("\\.", -1);
        String rootsClaims = as("root").token().split("\\.", -1)[1];
        String unsigned = Base64.getUrlEncoder().withoutPadding().encodeToString("{\"alg\":\"none\"}".getBytes(UTF_8));

        assertThat(ping("X-SLURM-USER-TOKEN", as("root").token(), "X-SLURM-USER-NAME", "bob"))
                .isEqualTo("200 bob");
        assertThat(ping("X-SLURM-USER-TOKEN", alices, "X-SLURM-USER-NAME", "root"))
                .isEqualTo("401 1007");
        for (String bad :
                List.of("x", parts[0] + "." + rootsClaims + "." + parts[2], unsigned + "." + rootsClaims + ".")) {
            assertThat(ping("Authorization", "Bearer " + bad)).as(bad).isEqualTo("401 1007");
        }
        assertThat(ping()).isEqualTo("401 1007");
        assertThat(cluster.as("alice").run("scontrol token username=root").err())
                .contains("Access/permission denied");
        assertThat(cluster.run("scontrol token lifespan=soon").status()).isOne();
        assertThat(ping(
                        "Authorization",
                        "bearer " + cluster.out("scontrol token username=bob").substring(10)))
                .isEqualTo("200 bob");
    }

    @Test
    void aTokenFromAComputeNodeCarriesNoAdministratorsRights() {
        cluster.out("sacctmgr -i add account a");
        cluster.out("sacctmgr -i add user alice account=a adminlevel=admin");
        var alice = new Identity(1001, "alice");
        var token = (Reply.Token) cluster.controller()
                .request(
                        new Caller(alice, alice, List.of(), true),
                        new Request.IssueToken(alice, Duration.ofMinutes(1)));
        cluster.submit("--hold");

        assertThat(new Program(portal.stranger(), token.text())
                        .call("DELETE", V + "job/1", "")
                        .status())
                .isEqualTo(403);
        assertThat(as("alice").call("DELETE", V + "job/1", "").status()).isEqualTo(200);
    }

    private Program as(String user) {
        return Program.of(cluster, portal, user);
    }

    private static Program.Answer submit(Program program, String fields) {
        return program.call("POST", V + "job/submit", "{'job': {" + SCRIPT + ", " + fields + "}}");
    }

    private String ping(String... headers) {
        WebClient.Answer answer = portal.stranger().send("GET", V + "ping", "", headers);
        return answer.status() + " "
                + at(Shapes.parse(answer.body()), answer.status() == 200 ? "meta/client/user" : ERROR);
    }
}
