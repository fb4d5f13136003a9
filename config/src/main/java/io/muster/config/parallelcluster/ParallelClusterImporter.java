package io.muster.config.parallelcluster;

import io.muster.config.importing.Conversion;
import io.muster.config.importing.Importer;
import io.muster.config.importing.Source;
import io.muster.config.importing.Tree;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Imports the YAML of ParallelCluster 3.
 *
 * @param strict whether to refuse all that ParallelCluster does, even what Muster could run
 * @param suppressed says by its name whether a validator is to be silent
 */
public record ParallelClusterImporter(boolean strict, Predicate<String> suppressed) implements Importer {
    public static final ParallelClusterImporter LENIENT = new ParallelClusterImporter(false, _ -> false);

    private static final Pattern OWN_KEY =
            Pattern.compile("(?m)^[\"']?(HeadNode|Scheduling|Image|Region)[\"']? *:|\\bSlurmQueues[\"']? *:");
    private static final Pattern VERSION_2 =
            Pattern.compile("(?m)^(cluster_template|aws_region_name|master_instance_type|vpc_settings) *=");

    @Override
    public String format() {
        return "ParallelCluster configuration";
    }

    @Override
    public boolean recognises(Source source) {
        return OWN_KEY.matcher(source.text()).find()
                || VERSION_2.matcher(source.text()).find();
    }

    @Override
    public void read(Conversion conversion) {
        Source source = conversion.source();
        if (VERSION_2.matcher(source.text()).find()) {
            conversion.error(
                    source.whole(),
                    "",
                    "This is in the format of ParallelCluster 2. Turn it into YAML with AWS's pcluster3-config-converter first.");
            return;
        }
        Reading.of(source, conversion::report).ifPresent(file -> convert(file, new Verdicts(conversion, suppressed)));
    }

    private void convert(Setting file, Verdicts verdicts) {
        Tree cluster = verdicts.conversion().cluster();
        cluster.put("name", verdicts.conversion().clusterName());
        var machines = new Machines(file, verdicts);
        head(file, machines, verdicts);
        new SharedStorage(verdicts).convert(file);
        new Queues(file, machines, verdicts).convert();
        directory(file.get("DirectoryService"), cluster);
        logs(file.get("Monitoring.Logs.CloudWatch"), machines.region(), verdicts.conversion());
        verdicts.leftovers(file, "");
        verdicts.raiseObjections(strict);
    }

    private static void head(Setting file, Machines machines, Verdicts verdicts) {
        Setting node = file.get("HeadNode");
        var head = new Tree(node.place());
        verdicts.conversion().cluster().put("head", head);
        head.put("provider", "ec2");
        node.get("InstanceType").text().ifPresent(type -> head.put("types", List.of(type)));
        node.get("Networking.SubnetId").text().ifPresent(subnet -> head.put("zones", List.of(subnet)));
        Setting volume = node.get("LocalStorage.RootVolume");
        Machines.rootVolume(volume, head);
        machines.describe(node, head, List.of(), "HeadNodeBootstrapTimeout");

        Tree ec2 = head.section("ec2");
        if (node.isGiven() && !node.get("Ssh.KeyName").isGiven()) {
            verdicts.warning(
                    "KeyPairValidator",
                    node,
                    "No key pair is given, so you can log in only through Session Manager. To use SSH, name a key pair as Ssh.KeyName.");
        }
        if (!node.get("Networking.SecurityGroups").isGiven()) {
            node.get("Ssh.AllowedIps").copyTo(ec2, "sshFrom");
        }
        Setting address = node.get("Networking.ElasticIp");
        if (address.peek().orElse("").matches("\\p{Alpha}*")) {
            address.flag().ifPresent(wanted -> ec2.put("elasticIp", wanted, address.place()));
        } else {
            address.copyTo(ec2, "elasticIp");
        }
        volume.get("DeleteOnTermination").flag().ifPresent(deleted -> ec2.put("keepRootVolume", !deleted));
        if (file.get("CustomS3Bucket").peek().orElse("").matches("[a-z0-9][a-z0-9.-]{2,62}")) {
            file.get("CustomS3Bucket").copyTo(ec2, "bucket");
        }
        node.get("Imds.Secured").copyTo(ec2, "secureMetadata");
        file.get("Iam.PermissionsBoundary").copyTo(ec2, "permissionsBoundary");
        Setting prefix = file.get("Iam.ResourcePrefix");
        prefix.text().ifPresent(both -> {
            int name = both.lastIndexOf('/') + 1;
            if (name > 0) {
                ec2.put("iamPath", both.substring(0, name), prefix.place());
            }
            if (name < both.length()) {
                ec2.put("iamPrefix", both.substring(name), prefix.place());
            }
        });
    }

    private static void directory(Setting service, Tree cluster) {
        Tree directory = cluster.section("directory");
        service.get("DomainAddr").copyTo(directory, "uris");
        service.get("DomainName").copyTo(directory, "base");
        service.get("DomainReadOnlyUser").copyTo(directory, "bindUser");
        service.get("PasswordSecretArn").copyTo(directory, "passwordSecret");
        if (service.get("LdapTlsCaCert").peek().orElse("").startsWith("/")) {
            service.get("LdapTlsCaCert").copyTo(directory, "caFile");
        }
        service.get("LdapTlsReqCert").copyTo(directory, "verify");
        service.get("LdapAccessFilter").copyTo(directory, "filter");
        service.get("GenerateSshKeysForUsers").copyTo(directory, "generateSshKeys");
        service.get("AdditionalSssdConfigs")
                .parts()
                .forEach((key, value) -> value.copyTo(directory.section("sssd"), key));
    }

    private static void logs(Setting service, String region, Conversion conversion) {
        if (!service.get("Enabled").flag().orElse(true)) {
            return;
        }
        Tree logs = conversion.cluster().section("logs").section("cloudWatch");
        logs.put("region", region);
        logs.put("group", "/aws/parallelcluster/" + conversion.clusterName());
        service.get("RetentionInDays")
                .number()
                .ifPresent(days -> logs.put("retention", days == 0 ? "forever" : days + "d"));
        service.get("DeletionPolicy")
                .text()
                .ifPresent(policy ->
                        conversion.cluster().section("head").section("ec2").put("keepLogs", policy.equals("Retain")));
    }
}
