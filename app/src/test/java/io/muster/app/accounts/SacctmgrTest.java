package io.muster.app.accounts;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.core.account.Account;
import io.muster.core.account.Revision;
import io.muster.core.api.Reply;
import io.muster.core.api.Request;
import io.muster.core.user.Caller;
import io.muster.core.value.Bytes;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SacctmgrTest extends AccountsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            modify account science set Parent=lab MaxJobs=3     | cycle
            modify account lab set Parent=nowhere               | Parent account 'nowhere'
            modify account root set Parent=lab                  | cycle
            add account x,y Parent=nowhere                      | Parent account 'nowhere'
            add user carol Account=lab,nowhere                  | account 'nowhere' doesn't exist
            add account x QOS=gold                              | no QOS 'gold'
            add account x GrpTRES=cpus=3                        | not an amount of a resource
            add account x GrpTRES=gres/gpus=3                   | no resource gres/gpus
            add account x MaxJobs=many                          | Invalid value for MaxJobs
            add account x MaxJobs+=1                            | Write =
            add account x MaxJobsAccrue=1                       | not supported
            add account x Colour=red                            | Unknown option: Colour=red
            add account a:b                                     | not a valid name
            add qos q Flags=NoReserve                           | flag 'NoReserve' is not supported
            modify qos normal set Preempt=normal                | Preemption loop
            modify user alice set DefaultAccount=science        | would not belong to their default account
            modify user alice set NewName=bob                   | user 'bob' already
            modify user root set AdminLevel=None                | always an administrator
            modify user alice acount=lab set MaxJobs=1          | Unknown condition: acount=lab
            delete user                                         | No conditions given
            delete user root                                    | built in
            delete qos normal                                   | built in
            -r add account x                                    | readonly
            """)
    void aBadChangeIsRefusedWholeWithItsCause(String line, String cause) {
        assertThat(refusal(cluster.as("root"), line)).contains(cause);
    }

    @Test
    void whatARunningJobUsesCannotBeDeleted() {
        manage("add qos gold", "modify user alice set QOS+=gold");
        String job = alice.submit("--qos=gold");
        for (String what : List.of("account science", "user alice", "qos gold")) {
            assertThat(refusal(cluster.as("root"), "delete " + what)).contains("Job(s) active", "Job " + job);
        }
        cluster.exit(job, 0);
        manage("delete qos gold", "delete account science");
        assertThat(list("assoc format=Account,User,QOS")).isEqualTo("root||normal\nroot|root|normal");
    }

    @Test
    void theQuestionIsRepeatedUntilItIsAnswered() {
        assertThat(cluster.as("root").withInput("what\nn\n").out("sacctmgr add account x"))
                .contains("Would you like to commit changes?", "Y or N please")
                .endsWith("Changes Discarded");
        assertThat(cluster.run("sacctmgr add account x").err()).contains("Use -i");
        assertThat(list("account x")).isEmpty();
        cluster.as("root")
                .withInput("add account x Description=\"Two Words\"\ny\nquit\n")
                .out("sacctmgr");
        assertThat(list("account x")).isEqualTo("x|two words|x");
    }

    @Test
    void aRenamedUserKeepsTheirPlaces() {
        manage("add coordinator Account=lab Names=bob", "modify user bob set MaxJobs=2 NewName=rob");
        assertThat(list("user rob withassoc format=User,Account,MaxJobs,Coordinators"))
                .isEqualTo("rob|lab|2|lab");
        assertThat(list("user bob")).isEmpty();
    }

    @Test
    void aChangeToWhatHasChangedMeanwhileIsRefused() {
        Account seen = cluster.controller().accounts().accounts().get("lab");
        manage("modify account lab set Organization=first");
        var stale = new Request.ReviseAccounts(
                List.of(new Revision(seen, seen.withDescription("second"))), List.of(), false);
        assertThat(cluster.controller().request(Caller.ROOT, stale)).isInstanceOf(Reply.Refused.class);
        assertThat(list("account lab")).isEqualTo("lab|lab|first");
    }

    @Test
    void everythingSurvivesARestart() {
        furnish();
        manage("add account gone", "delete account gone", "modify cluster local set MaxSubmit=70");
        alice.submit("-t 5");
        String waiting = alice.submit("-t 5");
        String before = everything();
        restart();
        assertThat(everything()).isEqualTo(before);
        assertThat(state(waiting)).isEqualTo("PENDING AssocMaxJobsLimit");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aDumpLoadsBackHoweverItWasSaved(boolean fromWindows) {
        furnish();
        String before = list("assoc") + list("user withcoord") + list("account");
        manage("dump local File=tree.cfg", "delete user alice,bob", "delete account science", "add account stray");
        String text = cluster.files().get("tree.cfg").utf8();
        cluster.files().put("tree.cfg", Bytes.ofUtf8(fromWindows ? "\uFEFF" + text.replace("\n", " \r\n") : text));
        manage("load tree.cfg clean");
        assertThat(list("assoc") + list("user withcoord") + list("account")).isEqualTo(before);
    }

    @Test
    void aBadLineIsReportedByNumberAndNothingIsLoaded() {
        cluster.files().put("tree.cfg", Bytes.ofUtf8("Account - a:MaxWall=1:00:00 # fine\n\nUser - carol:MaxJbos=2\n"));
        assertThat(refusal(cluster.as("root"), "load tree.cfg")).contains("line(3)", "MaxJbos");
    }

    @Test
    void aDumpOfSlurmsLoadsAndListsWhatMusterLacks() {
        cluster.files().put("site.cfg", Bytes.ofUtf8("""
                # Cluster - 'cluster_name':MaxNodesPerJob=50
                QOS - 'long':Description='a week':Flags='DenyOnLimit,NoReserve':MaxWallDurationPerJob=10080:MaxTRESPerUser=cpu=64:PreemptMode='cluster'
                Cluster - 'local':Fairshare=1:QOS='normal'
                Parent - 'root'
                User - 'root':DefaultAccount='root':AdminLevel='Administrator':Fairshare=1
                Account - 'geo':Description='rocks: old':Organization='earth':Fairshare=10:GrpTRES=cpu=100,mem=512000:MaxJobsAccrue=5:QOS='+long'
                Parent - 'geo'
                User - 'dora':DefaultAccount='geo':Coordinator='geo':DefaultWCKey='x':Fairshare=2147483647:MaxWallDurationPerJob=240
                """));

        assertThat(cluster.as("root").run("sacctmgr -i load site.cfg").out())
                .contains(
                        "Not carried over",
                        "line 2: Flags=NoReserve",
                        "line 6: MaxJobsAccrue=5",
                        "line 8: DefaultWCKey='x'");
        assertThat(list("assoc user=dora format=Account,Share,MaxWall,QOS"))
                .contains("geo|parent|04:00:00|long,normal");
    }

    @Test
    void allOfADumpsMistakesAreReportedAtOnce() {
        cluster.files()
                .put("tree.cfg", Bytes.ofUtf8("Account - a:QOS='+gold,+silver'\nAccount - b:MaxJobs=x\nUsr - carol\n"));
        assertThat(refusal(cluster.as("root"), "load tree.cfg")).contains("line(2)", "line(3)", "add qos gold,silver");
    }

    private void furnish() {
        manage(
                "add qos gold UsageFactor=0 GraceTime=20 Flags=NoDecay MaxTRESPU=mem=2G Preempt=normal",
                "modify account science set Description=a:b#c GrpTRES=cpu=9,gres/gpu:t4=2 MaxWall=1-0 Priority=0 GrpTRESMins=mem=2.5P",
                "modify user alice set QOS+=gold MaxJobs=1 Fairshare=parent AdminLevel=Operator",
                "add user bob Account=science Partition=gpu QOS=gold DefaultQOS=gold Fairshare=0",
                "add coordinator Account=science Names=bob");
    }
}
