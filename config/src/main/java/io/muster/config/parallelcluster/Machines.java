package io.muster.config.parallelcluster;

import io.muster.config.importing.MachineType;
import io.muster.config.importing.Tree;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The settings that the head node and the queues have alike. */
final class Machines {
    private static final Set<String> STOCK_SYSTEMS = Set.of("alinux2023", "ubuntu2204", "ubuntu2404");
    private static final String USUAL_REGION = "us-east-1";
    private static final int USUAL_BOOT_SECONDS = 2100;
    private static final int USUAL_PROVISIONED_IOPS = 100;

    private final Setting file;
    private final Verdicts verdicts;
    private final String region;

    Machines(Setting file, Verdicts verdicts) {
        this.file = file;
        this.verdicts = verdicts;
        Setting stated = file.get("Region");
        String option = verdicts.conversion().options().region();
        region = stated.text().orElse(option.isEmpty() ? USUAL_REGION : option);
        if (!stated.isGiven() && option.isEmpty()) {
            verdicts.warning(
                    "RegionValidator",
                    stated,
                    "None is given, so %s is assumed. Add it, or use --region.".formatted(USUAL_REGION));
        }
    }

    String region() {
        return region;
    }

    /** Fills in the keys of {@code head} or of a group, from {@code HeadNode} or from a queue. */
    void describe(Setting from, Tree to, List<Setting> moreTags, String timeoutKey) {
        Tree ec2 = to.section("ec2");
        ec2.put("region", region, file.get("Region").place());
        image(from.get("Image.CustomAmi").over(file.get("Image.CustomAmi")), ec2);
        file.get("HeadNode.Ssh.KeyName").copyTo(ec2, "keyPair");
        Setting networking = from.get("Networking");
        verdicts.exclusive(networking, "SecurityGroups", "AdditionalSecurityGroups");
        networking.get("SecurityGroups").copyTo(ec2, "securityGroups");
        networking.get("AdditionalSecurityGroups").copyTo(ec2, "additionalSecurityGroups");
        permissions(from.get("Iam"), ec2);
        file.get("Monitoring.DetailedMonitoring").copyTo(ec2, "detailedMonitoring");

        tags(file.get("Tags"), to.section("tags"));
        moreTags.forEach(tags -> tags(tags, to.section("tags")));

        Setting actions = from.get("CustomActions");
        Tree boot = to.section("boot");
        hooks(actions.get("OnNodeStart"), boot, "beforeMounts");
        hooks(actions.get("OnNodeConfigured"), boot, "onStart");
        hooks(actions.get("OnNodeUpdated"), boot, "onUpdate");
        if (!boot.toMap().isEmpty()) {
            boot.put("timeLimit", bootTime(timeoutKey));
        }
    }

    /** How long ParallelCluster lets a machine take to boot, scripts included. */
    String bootTime(String timeoutKey) {
        long seconds = file.get("DevSettings.Timeouts." + timeoutKey).number().orElse((long) USUAL_BOOT_SECONDS);
        return seconds % 60 == 0 ? seconds / 60 + "m" : seconds + "s";
    }

    Optional<MachineType> type(Setting name) {
        Optional<MachineType> type = name.peek().flatMap(text -> MachineType.find("ec2", text));
        if (type.isEmpty() && name.peek().isPresent()) {
            verdicts.warning(
                    "InstanceTypeValidator",
                    name,
                    "Muster's catalogue has no type %s. Check the spelling; if EC2 has it, its size is looked up there when the cluster starts."
                            .formatted(name.peek().get()));
        }
        return type;
    }

    static void rootVolume(Setting volume, Tree to) {
        Tree root = to.section("rootVolume");
        size(volume.get("Size"), root, 1);
        volume.get("VolumeType").copyTo(root, "type");
        speed(volume, root);
        volume.get("Encrypted").copyTo(root, "encrypted");
    }

    static void size(Setting gibibytes, Tree to, long times) {
        gibibytes.number().ifPresent(size -> to.put("size", size * times + "G", gibibytes.place()));
    }

    static void speed(Setting volume, Tree to) {
        String type = volume.get("VolumeType").peek().orElse("gp3");
        if (type.startsWith("io")) {
            to.put("iops", USUAL_PROVISIONED_IOPS, volume.place());
        }
        if (type.matches("gp3|io.")) {
            volume.get("Iops").copyTo(to, "iops");
        }
        if (type.equals("gp3")) {
            volume.get("Throughput").copyTo(to, "throughput");
        }
    }

    private void image(Setting custom, Tree ec2) {
        Setting system = file.get("Image.Os");
        String os = system.text().orElse("alinux2023");
        if (custom.isGiven()) {
            custom.copyTo(ec2, "image");
            if (!STOCK_SYSTEMS.contains(os) && !os.endsWith("9")) {
                verdicts.warning(
                        "OsCustomAmiValidator",
                        custom,
                        "Muster needs glibc 2.34 or later, which %s lacks. Build the image on a newer system."
                                .formatted(os));
            }
        } else if (STOCK_SYSTEMS.contains(os)) {
            ec2.put("image", os, system.place());
        } else {
            String nearest = os.startsWith("ubuntu") ? "ubuntu2204" : "alinux2023";
            ec2.put("image", nearest, system.place());
            verdicts.notCarried(
                    system,
                    "Muster has no stock image of %s, so %s is used. For another system give a CustomAmi, with glibc 2.34 or later."
                            .formatted(os, nearest));
        }
    }

    private void permissions(Setting iam, Tree ec2) {
        verdicts.exclusive(iam, "InstanceProfile", "InstanceRole", "AdditionalIamPolicies", "S3Access");
        verdicts.exclusive(iam, "InstanceRole", "AdditionalIamPolicies", "S3Access");
        iam.get("InstanceProfile").copyTo(ec2, "instanceProfile");
        iam.get("InstanceRole").copyTo(ec2, "role");
        for (Setting item : iam.get("AdditionalIamPolicies").items()) {
            item.get("Policy").text().ifPresent(policy -> ec2.add("policies", policy, item.place()));
        }
        for (Setting item : iam.get("S3Access").items()) {
            Tree access = ec2.entry("s3", item.place());
            item.get("BucketName").copyTo(access, "bucket");
            item.get("KeyName").copyTo(access, "keys");
            item.get("EnableWriteAccess").copyTo(access, "write");
        }
    }

    private void tags(Setting tags, Tree to) {
        verdicts.distinct(Reading.CHECK, tags.items(), "Key");
        for (Setting tag : tags.items()) {
            if (tag.get("Value").peek().filter(String::isBlank).isPresent()) {
                verdicts.notCarried(tag, "A tag needs a value in cluster.yaml.");
            } else {
                tag.get("Key").text().ifPresent(key -> tag.get("Value").copyTo(to, key));
            }
        }
    }

    /** The address and the arguments stay apart, so that nothing here is ever read by a shell. */
    private void hooks(Setting action, Tree boot, String key) {
        verdicts.exclusive(action, "Sequence", "Script", "Args");
        if (!action.isGiven()) {
            return;
        }
        Setting sequence = action.get("Sequence");
        for (Setting script : sequence.isGiven() ? sequence.items() : List.of(action)) {
            if (!script.get("Script").isGiven()) {
                verdicts.error(Reading.CHECK, script, "Script is missing. Add it.");
            }
            Tree hook = boot.entry(key, script.place());
            script.get("Script").copyTo(hook, "url");
            script.get("Args").copyTo(hook, "args");
        }
    }
}
