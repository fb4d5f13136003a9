package io.muster.cloud.ec2;

import io.muster.core.cloud.Ec2Template;
import io.muster.core.cloud.Group;
import io.muster.core.head.Storage;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ec2.model.Filter;
import software.amazon.awssdk.services.ec2.model.IpPermission;
import software.amazon.awssdk.services.ec2.model.IpRange;
import software.amazon.awssdk.services.ec2.model.PrefixListId;
import software.amazon.awssdk.services.ec2.model.ResourceType;
import software.amazon.awssdk.services.ec2.model.SecurityGroup;
import software.amazon.awssdk.services.ec2.model.UserIdGroupPair;

/**
 * The security groups of the head, the nodes and new file systems. Each admits anything from the cluster's own, since jobs
 * choose their ports, and the head's admits SSH. Groups that the file names are never changed.
 */
final class Firewalls {
    static final String STORAGE = "storage";

    private static final String NODES = "nodes";
    private static final String ANY_PROTOCOL = "-1";
    private static final int SSH = 22;
    private static final String TOO_NEW = "InvalidGroup.NotFound";

    private final Estate estate;
    private final Subnets subnets;

    Firewalls(Estate estate, Subnets subnets) {
        this.estate = estate;
        this.subnets = subnets;
    }

    void make() throws InterruptedException {
        var own = new LinkedHashMap<String, SecurityGroup>();
        for (String part : wanted()) {
            own.put(part, make(part));
        }
        var members = new TreeSet<String>();
        own.values().forEach(group -> members.add(group.groupId()));
        estate.templates().forEach(template -> members.addAll(template.securityGroups()));
        for (Map.Entry<String, SecurityGroup> each : own.entrySet()) {
            var sources = new TreeSet<>(members);
            if (each.getKey().equals(Estate.HEAD)) {
                sources.addAll(estate.settings().sshFrom());
            }
            admit(each.getValue(), sources);
        }
        if (own.containsKey(NODES) && estate.templates().anyMatch(Ec2Template::efa)) {
            // EFA's traffic has no address, so the usual rule for all addresses does not let it out.
            String nodes = own.get(NODES).groupId();
            Estate.tolerating(
                    "InvalidPermission.Duplicate",
                    () -> estate.ec2()
                            .ask(client -> client.authorizeSecurityGroupEgress(
                                    allow -> allow.groupId(nodes).ipPermissions(rule(nodes)))));
        }
    }

    List<String> ofHead() {
        return of(estate.settings().machine(), Estate.HEAD);
    }

    List<String> of(Group group) {
        return of(Estate.templateOf(group), NODES);
    }

    String idOf(String part) {
        return find(part)
                .map(SecurityGroup::groupId)
                .orElseThrow(() -> Unfit.missing("The security group of the " + part));
    }

    /** A group cannot go while another's rule names it, or while an interface has it, as a kept Lustre's do. */
    void remove(boolean keepStorage) throws InterruptedException {
        List<SecurityGroup> all = describe(List.of(estate.ours()));
        Set<String> ids = all.stream().map(SecurityGroup::groupId).collect(Collectors.toSet());
        for (SecurityGroup group : all) {
            revoke(group, sourcesOf(group).stream().filter(ids::contains).toList());
        }
        for (SecurityGroup group : all) {
            if (keepStorage && Estate.tag(group.tags(), Estate.PART_TAG).equals(STORAGE)) {
                estate.notebook().kept("Security group %s, which the kept Lustre has".formatted(group.groupId()));
                continue;
            }
            var _ = estate.insist(
                    "security group %s to be let go".formatted(group.groupId()),
                    "DependencyViolation",
                    () -> Estate.unless(
                            TOO_NEW,
                            () -> estate.ec2()
                                    .ask(client ->
                                            client.deleteSecurityGroup(delete -> delete.groupId(group.groupId())))));
        }
    }

    private List<String> wanted() {
        var parts = new ArrayList<String>();
        if (estate.settings().machine().securityGroups().isEmpty()) {
            parts.add(Estate.HEAD);
        }
        if (estate.groups().stream()
                .anyMatch(group -> Estate.templateOf(group).securityGroups().isEmpty())) {
            parts.add(NODES);
        }
        if (estate.design().storage().stream().anyMatch(each -> each.isNew() && each.kind() != Storage.Kind.DISK)) {
            parts.add(STORAGE);
        }
        return parts;
    }

    private List<String> of(Ec2Template template, String part) {
        return template.securityGroups().isEmpty()
                ? Stream.concat(Stream.of(idOf(part)), template.additionalSecurityGroups().stream())
                        .toList()
                : template.securityGroups();
    }

    /** A name is unique in its network, so a repeated call makes no second one. */
    private SecurityGroup make(String part) throws InterruptedException {
        if (find(part).isEmpty()) {
            String network = subnets.ofHead().vpcId();
            Estate.tolerating(
                    "InvalidGroup.Duplicate",
                    () -> estate.ec2()
                            .ask(client -> client.createSecurityGroup(create -> create.groupName(
                                            "muster-" + estate.name(part))
                                    .description("The %s of cluster %s"
                                            .formatted(
                                                    part,
                                                    estate.notebook().owner().cluster()))
                                    .vpcId(network)
                                    .tagSpecifications(estate.tagsFor(ResourceType.SECURITY_GROUP, part)))));
        }
        return estate.await("the security group of the " + part, Estate.LAG, () -> find(part));
    }

    private void admit(SecurityGroup group, Set<String> sources) throws InterruptedException {
        List<String> present = sourcesOf(group);
        List<IpPermission> missing = sources.stream()
                .filter(source -> !present.contains(source))
                .map(Firewalls::rule)
                .toList();
        revoke(
                group,
                present.stream().filter(source -> !sources.contains(source)).toList());
        if (!missing.isEmpty()) {
            var _ = estate.insist(
                    "EC2 to know the security groups",
                    TOO_NEW,
                    () -> estate.ec2()
                            .ask(client -> client.authorizeSecurityGroupIngress(
                                    allow -> allow.groupId(group.groupId()).ipPermissions(missing))));
        }
    }

    private void revoke(SecurityGroup group, List<String> sources) {
        if (!sources.isEmpty()) {
            var _ = estate.ec2()
                    .ask(client -> client.revokeSecurityGroupIngress(revoke -> revoke.groupId(group.groupId())
                            .ipPermissions(sources.stream().map(Firewalls::rule).toList())));
        }
    }

    /** Anything from a security group; SSH from a range or a prefix list. */
    private static IpPermission rule(String source) {
        IpPermission.Builder rule = IpPermission.builder();
        if (source.startsWith("sg-")) {
            return rule.ipProtocol(ANY_PROTOCOL)
                    .userIdGroupPairs(UserIdGroupPair.builder().groupId(source).build())
                    .build();
        }
        rule.ipProtocol("tcp").fromPort(SSH).toPort(SSH);
        return (source.startsWith("pl-")
                        ? rule.prefixListIds(
                                PrefixListId.builder().prefixListId(source).build())
                        : rule.ipRanges(IpRange.builder().cidrIp(source).build()))
                .build();
    }

    /** Of the rules of those two kinds. Any other is someone's own, and stays. */
    private static List<String> sourcesOf(SecurityGroup group) {
        var sources = new ArrayList<String>();
        for (IpPermission rule : group.ipPermissions()) {
            if (rule.ipProtocol().equals(ANY_PROTOCOL)) {
                rule.userIdGroupPairs().stream().map(UserIdGroupPair::groupId).forEach(sources::add);
            } else if (rule.ipProtocol().equals("tcp") && rule.fromPort() == SSH && rule.toPort() == SSH) {
                rule.ipRanges().forEach(range -> sources.add(range.cidrIp()));
                rule.prefixListIds().forEach(list -> sources.add(list.prefixListId()));
            }
        }
        return sources;
    }

    private Optional<SecurityGroup> find(String part) {
        return describe(estate.ours(part)).stream().findFirst();
    }

    private List<SecurityGroup> describe(List<Filter> filters) {
        return estate.ec2()
                .ask(client -> client.describeSecurityGroups(ask -> ask.filters(filters)))
                .securityGroups();
    }
}
