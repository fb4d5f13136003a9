package io.muster.commands.sinfo;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.commands.table.CannedCluster;
import io.muster.core.api.NodeView;
import io.muster.core.node.NodeLoad;
import io.muster.core.node.NodeSpec;
import io.muster.core.node.NodeStatus;
import io.muster.core.node.Partition;
import io.muster.core.resource.Resources;
import io.muster.core.user.Identity;
import io.muster.core.value.HostList;
import io.muster.core.value.IndexSet;
import io.muster.core.value.MemorySize;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SinfoTest {
    private static final NodeStatus UP = NodeStatus.IN_SERVICE;

    private final CannedCluster cluster = new CannedCluster();

    @BeforeEach
    void declareANodeInEachState() {
        var reason = new NodeStatus.Reason("fan", Identity.ROOT, CannedCluster.NOW);
        addNode("n1", UP, 0, true);
        addNode("n2", UP, 4, true);
        addNode("n3", UP.withDrain(true).withReason(reason), 1, true);
        addNode("n4", UP.withDrain(true).withReason(reason), 0, true);
        addNode("n5", UP, 1, true);
        addNode("n6", UP.withDown(true).withReason(reason), 0, false);
        cluster.add(Partition.of("batch", HostList.expand("n[1-6]")).withByDefault(true));
        cluster.add(Partition.of("a-long-partition", List.of("n1")));
    }

    private void addNode(String name, NodeStatus status, int usedCpus, boolean responding) {
        NodeLoad load = responding ? new NodeLoad(usedCpus / 2.0, new MemorySize(100)) : null;
        var used = new Resources(usedCpus, 0, IndexSet.EMPTY);
        NodeSpec spec = NodeSpec.of(name, 4, new MemorySize(8000));
        cluster.add(new NodeView(spec, status, responding, null, load, used, false, List.of(), List.of()));
    }

    private String sinfo(String arguments) {
        return cluster.run(new Sinfo(), "sinfo " + arguments);
    }

    @Test
    void rowsGoByPartitionThenStateAndNoNameIsCut() {
        assertThat(sinfo("-a")).isEqualTo("""
                PARTITION        AVAIL  TIMELIMIT  NODES  STATE NODELIST
                batch*              up   infinite      1  down* n6
                batch*              up   infinite      1   drng n3
                batch*              up   infinite      1  drain n4
                batch*              up   infinite      1    mix n5
                batch*              up   infinite      1  alloc n2
                batch*              up   infinite      1   idle n1
                a-long-partition    up   infinite      1   idle n1
                """);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -t idle         | n[1,4]
            -t alloc        | n[2-3,5]
            -t drain        | n[3-4]
            -t drained      | n4
            -t DRAINING     | n3
            -t idle&drain   | n4
            -t down,maint   | n6
            -d              | n6
            -r              | n[1-5]
            -R              | n[3-4,6]
            """)
    void filtersSelectAsSlurmsDo(String filter, String nodes) {
        assertThat(sinfo("-h -o %N " + filter)).isEqualTo(nodes + "\n");
    }

    @Test
    void aDrainingNodeCountsAsAllocatedAndItsFreeCpusAsOther() {
        assertThat(sinfo("-h -n n3 -o %F|%C")).isEqualTo("1/0/0/1|1/0/3/4\n");
        assertThat(sinfo("-h -o %F|%C")).isEqualTo("3/1/2/6|6/7/11/24\n");
    }

    @Test
    void aPartitionWithoutMatchingNodesKeepsItsRow() {
        assertThat(sinfo("-h -n n2 -o %P,%D,%t,%N")).isEqualTo("batch*,1,alloc,n2\na-long-partition,0,n/a,\n");
    }

    @Test
    void reportedLoadIsARangeUnlessRowsAreExact() {
        assertThat(sinfo("-h -n n[1-2] -o %N=%O")).isEqualTo("n[1-2]=0.00-2.00\n");
        assertThat(sinfo("-he -n n[1-2],n6 -S -O -o %N=%O")).isEqualTo("n2=2.00\nn1=0.00\nn6=N/A\n");
    }

    @Test
    void reasonsNameWhoGaveThem() {
        assertThat(sinfo("-hlR -n n4")).isEqualTo("fan                  root(0)      2030-03-04T12:00:00 drain  n4\n");
    }

    @Test
    void everyListedFieldHasAValueEvenOnARowWithoutNodes() {
        String fields = sinfo("--helpFormat").strip().replaceAll("\\s+", ":|,");

        assertThat(sinfo("-h -n n6 -O " + fields)).hasLineCount(2).contains("|down+not_responding|", "|n/a|");
    }

    @Test
    void aLayoutOnTheCommandLineBeatsOneInTheEnvironment() {
        cluster.setVariable("SINFO_FORMAT", "%D");

        assertThat(sinfo("-h")).isEqualTo("6\n");
        assertThat(sinfo("-hs -p batch")).isEqualTo("batch*       up   infinite          3/1/2/6 n[1-6]\n");
    }
}
