package io.muster.config;

import io.muster.core.cloud.Ec2Head;
import io.muster.core.cloud.Ec2HeadBuilder;
import io.muster.core.cloud.RootVolume;
import java.util.List;
import java.util.Map;

/** Reads the {@code ec2} key of {@code head}. */
final class Ec2HeadReader {
    private static final String ADDRESS = "((25[0-5]|2[0-4]\\d|1?\\d?\\d)\\.){3}(25[0-5]|2[0-4]\\d|1?\\d?\\d)";

    private static final List<Key<Ec2HeadBuilder>> KEYS = List.of(
            new Key<>(
                    "sshFrom",
                    (to, value) -> to.sshFrom(value.allMatching(
                            ADDRESS + "/(3[0-2]|[12]?\\d)|pl" + Ec2Reader.ID,
                            "a range, like 203.0.113.0/24, or a prefix list's id"))),
            new Key<>("elasticIp", (to, value) -> to.elasticIp(elasticIp(value))),
            new Key<>("keepRootVolume", (to, value) -> to.keepRootVolume(value.flag())),
            new Key<>("secureMetadata", (to, value) -> to.secureMetadata(value.flag())),
            new Key<>("keepLogs", (to, value) -> to.keepLogs(value.flag())),
            new Key<>(
                    "bucket",
                    (to, value) ->
                            to.bucket(value.matching("[a-z0-9][a-z0-9.-]{2,62}", "a bucket's name, without s3://"))),
            new Key<>(
                    "permissionsBoundary",
                    (to, value) -> to.permissionsBoundary(value.matching(Ec2Reader.POLICY, "a policy's ARN"))),
            new Key<>(
                    "iamPath",
                    (to, value) -> to.iamPath(value.matching("/([\\w+=,.@-]+/){0,20}", "a path, like /hpc/"))),
            new Key<>(
                    "iamPrefix",
                    (to, value) -> to.iamPrefix(
                            value.matching("[\\w+=,.@-]{1,30}", "up to 30 letters, digits and _ + = , . @ -"))));

    private Ec2HeadReader() {}

    /** {@code head} is the whole section, of which the volume and the tags have been read. */
    static Ec2Head read(Section head, RootVolume rootVolume, Map<String, String> tags) {
        Ec2Reader.checkMachine(head, rootVolume, tags);
        var own = new Section(head.require("ec2"), Ec2Reader.keysWith(Key.names(KEYS)));
        Ec2HeadBuilder read =
                Ec2HeadBuilder.builder(Ec2Head.in(AwsReader.access(own))).machine(Ec2Reader.machine(own));
        own.applyTo(read, KEYS);
        own.refuse(
                "sshFrom",
                !read.machine().securityGroups().isEmpty(),
                "Muster changes no security group that it did not make. Allow SSH in one of securityGroups.");
        own.refuse("kmsKey", !rootVolume.encrypted(), "The root volume is not encrypted. Leave this out.");
        return read.build();
    }

    private static String elasticIp(Value value) {
        String text = value.matching(
                "(?i:true|yes|on|false|no|off)|" + ADDRESS + "|eipalloc" + Ec2Reader.ID,
                "true, false, or the address or allocation id of one that exists");
        if (text.matches("\\p{Alpha}+")) {
            return value.flag() ? Ec2Head.NEW_ADDRESS : "";
        }
        return text;
    }
}
