package io.muster.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.core.cloud.Ec2Head;
import io.muster.core.head.Design;
import io.muster.core.head.Head;
import io.muster.core.node.NodeSpec;
import io.muster.core.value.MemorySize;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class Ec2DesignTest {
    private static final String HEAD = "head: {provider: ec2, types: t3a.small, ec2: {region: eu-west-1, %s}}\n";
    private static final String GROUP = "nodes: [{names: c1, provider: ec2, types: c5.large, ec2: {%s}}]";

    @Test
    void aRoleIsKnownByItsNameAndAnElasticIpMayBeNewOrNamed() {
        assertThat(head("role: 'arn:aws:iam::123456789012:role/hpc/head'")
                        .machine()
                        .permissions()
                        .role())
                .isEqualTo("head");
        assertThat(Stream.of("Yes", "false", "192.0.2.1")
                        .map(text -> head("elasticIp: " + text).elasticIp()))
                .containsExactly(Ec2Head.NEW_ADDRESS, "", "192.0.2.1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            sshFrom: 203.0.113.7                                              | a range, like 203.0.113.0/24
            sshFrom: 10.0.0.0/8, securityGroups: sg-01234567                  | changes no security group
            securityGroups: sg-01234567, additionalSecurityGroups: sg-01234568 | Put all of them there
            role: r, instanceProfile: p                                       | Keep one of the two
            role: r, s3: [{bucket: b}]                                        | changes no role
            policies: ReadOnly                                                | an ARN, like
            s3: [{bucket: "s3://b"}]                                          | without s3://
            elasticIp: maybe                                                  | true, false, or the address
            efa: true                                                         | Unknown key 'efa'
            """)
    void aHeadsMistakeIsNamed(String keys, String words) {
        assertThatThrownBy(() -> head(keys)).hasMessageContainingAll("cluster.yaml:1", words);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            region: us-east-1, profile: p                                           | Write 'region: eu-west-1' here
            region: eu-west-1                                                       | Write 'profile: p' here
            region: eu-west-1, profile: p, newPlacementGroup: yes, placementGroup: g | Keep one of the two
            """)
    void aGroupGoesWithItsHead(String keys, String words) {
        assertThatThrownBy(() -> read(HEAD.formatted("profile: p") + GROUP.formatted(keys)))
                .hasMessageContainingAll("cluster.yaml:2", words);
    }

    @Test
    void nothingCanBeMadeForAGroupWithoutAHeadOnEc2() {
        assertThatThrownBy(() -> read(GROUP.formatted("region: eu-west-1, role: r")))
                .hasMessageContainingAll("role: ", "name an instanceProfile");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            id: fs-01234567                                   | an id that begins with vol-
            keep: true, ec2: {lastSnapshot: true}             | gets no last snapshot
            ec2: {volumeType: st1, iops: 100}                 | Only types gp3, io1 and io2 have iops
            type: efs, ec2: {throughput: 100}                 | throughputMode provisioned
            type: lustre, size: 1T                            | Write 1200G
            type: lustre, ec2: {deploymentType: PERSISTENT_2} | goes with a PERSISTENT deploymentType
            """)
    void storageThatAwsWouldRefuseIsRefusedHere(String keys, String words) {
        assertThatThrownBy(() -> read(HEAD.formatted("") + "storage: [{name: a, path: /a, %s}]".formatted(keys)))
                .hasMessageContainingAll("cluster.yaml:2", words);
    }

    private static Ec2Head head(String keys) {
        return ((Head.InEc2) read(HEAD.formatted(keys)).head().place()).settings();
    }

    private static Design read(String text) {
        return ClusterFile.design(
                "cluster.yaml", text.getBytes(UTF_8), new Machine(NodeSpec.of("laptop", 2, new MemorySize(1024))));
    }
}
