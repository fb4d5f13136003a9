package io.muster.app.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ExclusivePartitionTest extends ConfiguredTest {
    @Override
    String configuration() {
        return """
                nodes: [{names: "n[1-2]", cpus: 4, memory: 4G}]
                partitions: [{name: shared, nodes: n1}, {name: whole, nodes: n2, exclusive: true}]
                """;
    }

    @Test
    void itsJobsGetWholeNodesUnasked() {
        for (String partition : new String[] {"shared", "shared", "whole", "whole"}) {
            cluster.out("sbatch -p %s --wrap=true".formatted(partition));
        }

        assertThat(cluster.out("squeue -h -S i -o %P,%t,%C").lines())
                .containsExactly("shared,R,1", "shared,R,1", "whole,R,4", "whole,PD,1");
        assertThat(cluster.out("sinfo -h -o %R,%h").lines()).containsExactly("shared,NO", "whole,EXCLUSIVE");
    }
}
