package io.muster.core.cloud;

import java.util.List;

/**
 * What instances may do, where the file names no instance profile and one is made with the cluster.
 *
 * @param role the name of one that exists; empty to have one made, with what Muster needs and the rest of this
 * @param policies ARNs of managed policies
 */
public record Ec2Permissions(String role, List<String> policies, List<Bucket> s3) {
    public static final Ec2Permissions NONE = new Ec2Permissions("", List.of(), List.of());

    /** Either name may have IAM's wildcards. */
    public record Bucket(String name, String keys, boolean write) {}
}
