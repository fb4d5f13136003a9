package io.muster.core.cloud;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;

/**
 * What only EC2 needs to know to make a cluster and its head node.
 *
 * @param machine how the head's instance is launched
 * @param sshFrom address ranges and prefix lists
 * @param elasticIp empty for none, {@link #NEW_ADDRESS}, or the address or allocation id of one that exists
 * @param keepRootVolume whether it outlasts the cluster; likewise {@code keepLogs}
 * @param secureMetadata whether ordinary users are kept from the head's role
 * @param bucket one that exists, to hand Muster to the head; empty to have one made
 * @param permissionsBoundary the ARN of a policy that bounds every role that is made
 * @param iamPath of those roles and their profiles
 * @param iamPrefix begins their names
 */
@RecordBuilder
public record Ec2Head(
        AwsAccess access,
        Ec2Template machine,
        List<String> sshFrom,
        String elasticIp,
        boolean keepRootVolume,
        boolean keepLogs,
        boolean secureMetadata,
        String bucket,
        String permissionsBoundary,
        String iamPath,
        String iamPrefix) {
    public static final String NEW_ADDRESS = "new";

    /** Without what an update can change: who may log in, what its role may do, and what is kept. */
    public Ec2Head fixed() {
        return Ec2HeadBuilder.builder(this)
                .machine(machine.withPermissions(
                        new Ec2Permissions(machine.permissions().role(), List.of(), List.of())))
                .sshFrom(List.of())
                .keepRootVolume(false)
                .keepLogs(false)
                .build();
    }

    /** With every default. */
    public static Ec2Head in(AwsAccess access) {
        return new Ec2Head(
                access, Ec2Template.DEFAULT, List.of("0.0.0.0/0"), "", false, true, true, "", "", "/muster/", "");
    }
}
