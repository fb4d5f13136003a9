package io.muster.config;

import io.muster.core.cloud.Ec2Permissions;
import io.muster.core.cloud.Ec2Template;
import io.muster.core.cloud.Ec2TemplateBuilder;
import io.muster.core.cloud.Ec2Venue;
import io.muster.core.cloud.Group;
import io.muster.core.cloud.Market;
import io.muster.core.cloud.RootVolume;
import io.muster.core.cloud.Template;
import io.muster.core.cloud.Venue;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the {@code ec2} key of a group, and refuses what EC2 would refuse only at the first launch. */
final class Ec2Reader implements CloudReader {
    static final String ID = "-([0-9a-z]{8}|[0-9a-z]{17})";
    private static final String ZONE = "subnet" + ID + "|[a-z]{2,4}(-[a-z]+)+-\\d+[a-z0-9-]+";

    /** EC2's fifty, less Muster's four and {@code Name}. */
    private static final int MOST_TAGS = 45;

    static final String POLICY = "arn:[\\w-]+:iam::\\w+:policy/[\\w+=,.@/-]+";

    /** Those that a head node has too. */
    static final List<Key<Ec2TemplateBuilder>> MACHINE = List.of(
            new Key<>("image", Ec2Reader::image),
            new Key<>("securityGroups", (to, value) -> to.securityGroups(securityGroups(value))),
            new Key<>("additionalSecurityGroups", (to, value) -> to.additionalSecurityGroups(securityGroups(value))),
            new Key<>("instanceProfile", (to, value) -> to.instanceProfile(value.text())),
            new Key<>("keyPair", (to, value) -> to.keyPair(value.text())),
            new Key<>("publicAddress", (to, value) -> to.publicAddress(value.flag())),
            new Key<>("detailedMonitoring", (to, value) -> to.detailedMonitoring(value.flag())),
            new Key<>("kmsKey", (to, value) -> to.kmsKey(value.text())));

    private static final List<Key<Ec2TemplateBuilder>> KEYS = List.of(
            new Key<>("newPlacementGroup", (to, value) -> to.newPlacementGroup(value.flag())),
            new Key<>("placementGroup", (to, value) -> to.placementGroup(value.text())),
            new Key<>("efa", (to, value) -> to.efa(value.flag())),
            new Key<>(
                    "capacityReservation",
                    (to, value) -> to.capacityReservation(value.matching(
                            "cr" + ID + "|arn:[\\w-]+:resource-groups:.+",
                            "an id, like cr-0123456789abcdef0, or the ARN of a resource group"))),
            new Key<>("capacityBlock", (to, value) -> to.capacityBlock(value.flag())),
            new Key<>(
                    "maxSpotPrice",
                    (to, value) -> to.maxSpotPrice(
                            value.matching("(?=.*[1-9])\\d{1,6}(\\.\\d{1,6})?", "US dollars an hour, like 0.45"))),
            new Key<>("pricingEndpoint", (to, value) -> to.pricingEndpoint(value.url())));

    @Override
    public String key() {
        return "ec2";
    }

    @Override
    public boolean hasTypes() {
        return true;
    }

    @Override
    public Venue venue(Section entry) {
        return new Ec2Venue(AwsReader.access(own(entry)));
    }

    @Override
    public Template template(Section entry) {
        Ec2TemplateBuilder template = Ec2TemplateBuilder.builder(machine(own(entry)));
        own(entry).applyTo(template, KEYS);
        return template.build();
    }

    /** The keys that {@link #machine} and {@link AwsReader#access} read, and these. */
    static List<String> keysWith(List<String> more) {
        return Stream.concat(
                        Key.names(MACHINE, "region", "profile", "endpoint", "role", "policies", "s3").stream(),
                        more.stream())
                .toList();
    }

    static Ec2Template machine(Section own) {
        Ec2TemplateBuilder template = Ec2TemplateBuilder.builder(Ec2Template.DEFAULT);
        own.applyTo(template, MACHINE);
        own.refuse(
                "additionalSecurityGroups",
                !template.securityGroups().isEmpty(),
                "These go beside the group that Muster makes, and securityGroups replaces that. Put all of them there.");
        boolean named = !template.instanceProfile().isEmpty();
        own.refuse("role", named, "The instanceProfile has its role already. Keep one of the two.");
        for (String key : List.of("policies", "s3")) {
            own.refuse(
                    key,
                    named || own.find("role").isPresent(),
                    "Muster changes no role that it did not make. Leave out either this, or role and instanceProfile.");
        }
        return template.permissions(permissions(own)).build();
    }

    private static Ec2Permissions permissions(Section own) {
        return new Ec2Permissions(
                own.find("role")
                        .map(role -> role.matching(
                                "(arn:[\\w-]+:iam::\\w+:role/([!-~]+/)?)?[\\w+=,.@-]{1,64}", "a role's name or ARN"))
                        .map(role -> role.substring(role.lastIndexOf('/') + 1))
                        .orElse(""),
                own.find("policies")
                        .map(all ->
                                all.allMatching(POLICY, "an ARN, like arn:aws:iam::aws:policy/AmazonS3ReadOnlyAccess"))
                        .orElse(List.of()),
                own.find("s3").map(Value::items).orElse(List.of()).stream()
                        .map(item -> bucket(new Section(item, List.of("bucket", "keys", "write"))))
                        .toList());
    }

    private static Ec2Permissions.Bucket bucket(Section keys) {
        return new Ec2Permissions.Bucket(
                keys.require("bucket").matching("[a-z0-9*][a-z0-9*.-]{0,62}", "a bucket's name, without s3://"),
                keys.find("keys").map(Value::text).orElse("*"),
                keys.find("write").map(Value::flag).orElse(false));
    }

    private static List<String> securityGroups(Value value) {
        return value.allMatching("sg" + ID, "an id, like sg-0123456789abcdef0");
    }

    /** Of the keys that a head node and a group both have. */
    static void checkMachine(Section entry, RootVolume rootVolume, Map<String, String> tags) {
        var _ = entry.require("types").allMatching("[a-z][a-z0-9-]*\\.[a-z0-9-]+", "an instance type, like c7i.xlarge");
        entry.find("zones").ifPresent(zones -> zones.allMatching(ZONE, "a subnet's id, or a zone like eu-west-1a"));
        entry.find("rootVolume").ifPresent(volume -> checkVolume(volume, rootVolume));
        entry.find("tags").ifPresent(given -> checkTags(given, tags));
    }

    @Override
    public void check(Section entry, Group group) {
        checkMachine(entry, group.rootVolume(), group.tags());
        var template = (Ec2Template) group.template();
        Section own = own(entry);
        String oneZone = "This works within one zone. Make a group for each zone.";
        own.refuse("efa", template.efa() && group.zones().size() > 1, oneZone);
        own.refuse("placementGroup", group.zones().size() > 1, oneZone);
        own.refuse(
                "newPlacementGroup",
                template.newPlacementGroup() && group.zones().size() > 1,
                oneZone);
        own.refuse(
                "placementGroup",
                template.newPlacementGroup(),
                "newPlacementGroup asks for another. Keep one of the two.");
        own.refuse("maxSpotPrice", !group.markets().contains(Market.SPOT), "Add spot to markets, or leave this out.");
        own.refuse(
                "capacityReservation",
                !group.markets().contains(Market.ON_DEMAND),
                "Spot instances cannot use a reservation. Add on-demand to markets, or leave this out.");
        own.refuse(
                "capacityBlock",
                template.capacityBlock() && !template.capacityReservation().startsWith("cr-"),
                "Give the block's id as capacityReservation.");
        own.refuse("kmsKey", !group.rootVolume().encrypted(), "The root volume is not encrypted. Leave this out.");
    }

    private Section own(Section entry) {
        return new Section(entry.require(key()), keysWith(Key.names(KEYS)));
    }

    private static void image(Ec2TemplateBuilder to, Value value) {
        String systems = Stream.of(Ec2Template.Os.values())
                .map(os -> os.name().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining("|"));
        String image = value.matching(
                "ami" + ID + "|" + systems,
                "an id, like ami-0123456789abcdef0, or one of " + systems.replace("|", ", "));
        if (image.startsWith("ami-")) {
            to.image(image);
        } else {
            to.os(Ec2Template.Os.valueOf(image.toUpperCase(Locale.ROOT)));
        }
    }

    private static void checkVolume(Value value, RootVolume volume) {
        String type = volume.type();
        if (!type.matches("|gp[23]|io[12]|standard")) {
            throw value.error("EC2 cannot boot from type '%s'. Write gp3, gp2, io1, io2 or standard.".formatted(type));
        }
        checkSpeed(value, type, volume.iops(), volume.throughput());
    }

    static void checkSpeed(Value value, String type, int iops, int throughput) {
        if (throughput > 0 && !type.matches("|gp3")) {
            throw value.error("Only type gp3 has a throughput. Change the type, or leave that out.");
        }
        if (iops > 0 && !type.matches("|gp3|io[12]")) {
            throw value.error("Only types gp3, io1 and io2 have iops. Change the type, or leave that out.");
        }
        if (iops == 0 && type.startsWith("io")) {
            throw value.error("Type %s needs iops. Add it.".formatted(type));
        }
    }

    private static void checkTags(Value value, Map<String, String> tags) {
        if (tags.size() > MOST_TAGS) {
            throw value.error("EC2 has room for %d tags besides Muster's. Leave some out.".formatted(MOST_TAGS));
        }
        tags.forEach((key, text) -> {
            if (key.length() > 127 || text.length() > 256 || key.matches("(?i)aws:.*")) {
                throw value.error(
                        "EC2 would refuse '%s'. A key has up to 127 characters and does not begin with 'aws:'; a value has up to 256."
                                .formatted(key));
            }
        });
    }
}
