package io.muster.app.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.muster.app.sim.SimulatedCluster;
import io.muster.app.sim.SimulatedTest;
import io.muster.core.api.Cluster;
import io.muster.core.api.JobAction;
import io.muster.core.api.JobFilter;
import io.muster.core.api.Request;
import io.muster.core.job.Payload;
import io.muster.core.job.Status;
import io.muster.core.rules.Admission;
import io.muster.core.rules.JobControl;
import io.muster.core.rules.NodeControl;
import io.muster.core.rules.Starts;
import io.muster.core.rules.Transaction;
import io.muster.core.schedule.Scheduler;
import io.muster.core.state.ClusterState;
import io.muster.core.state.JobTable;
import io.muster.core.state.Site;
import io.muster.core.user.Caller;
import io.muster.core.user.Identity;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Work is counted in bytes allocated, which unlike time does not depend on the machine. The benchmarks add the store. */
class CostPerJobTest extends SimulatedTest {
    private static final Payload.Key KEY = new Payload.Key("script", "environment", "arguments");

    private Request.Submit submission;
    private ClusterState state;

    @Test
    void aJobCostsAboutTheSameAmongAHundredThousandAsAmongAThousand() {
        cluster.as("root").runVia(overheard(), "sbatch --wrap true");
        state = ClusterState.empty(new Site(SimulatedCluster.standardLayout(), Identity.ROOT), cluster.now());
        cluster.controller()
                .nodes()
                .forEach(node ->
                        change(tx -> NodeControl.connected(tx, node.spec().name(), node.facts())));

        IntStream.range(0, 1_000).forEach(_ -> submit());
        costOfOneMore();
        long amongFew = costOfOneMore();
        IntStream.range(0, 99_000).forEach(_ -> submit());
        long amongQueued = costOfOneMore();
        change(tx -> JobControl.apply(
                tx,
                Caller.ROOT,
                new Request.Control(JobFilter.ALL.withStatuses(Set.of(Status.PENDING)), new JobAction.Cancel()),
                JobTable.EMPTY));
        assertThat(state.jobs().endedCount()).isGreaterThan(99_000);
        long amongEnded = costOfOneMore();

        assertThat(List.of(amongQueued, amongEnded))
                .allSatisfy(cost -> assertThat(cost).isLessThan(2 * amongFew));
    }

    /** Of admitting it, and of the pass that follows. */
    private long costOfOneMore() {
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int each = 0; each < 100; each++) {
            submit();
            change(tx -> Starts.apply(tx, Scheduler.plan(state, cluster.now()).starts()));
        }
        return threads.getCurrentThreadAllocatedBytes() - before;
    }

    private void submit() {
        change(tx -> Admission.submit(tx, Caller.ROOT, submission, KEY, JobTable.EMPTY));
    }

    private void change(Consumer<Transaction> rule) {
        var tx = new Transaction(state, cluster.now(), null);
        rule.accept(tx);
        tx.finish();
        state = tx.state();
    }

    private Cluster overheard() {
        return (Cluster) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Cluster.class}, (_, method, arguments) -> {
                    if (method.getName().equals("request")) {
                        submission = (Request.Submit) arguments[1];
                    }
                    return method.invoke(cluster.controller(), arguments);
                });
    }
}
