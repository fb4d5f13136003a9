package io.muster.config.parallelcluster;

import static io.muster.config.parallelcluster.Shape.ANYTHING;
import static io.muster.config.parallelcluster.Shape.FLAG;
import static io.muster.config.parallelcluster.Shape.TEXT;
import static io.muster.config.parallelcluster.Shape.group;
import static io.muster.config.parallelcluster.Shape.id;
import static io.muster.config.parallelcluster.Shape.listOf;
import static io.muster.config.parallelcluster.Shape.matching;
import static io.muster.config.parallelcluster.Shape.number;
import static io.muster.config.parallelcluster.Shape.oneOf;
import static io.muster.config.parallelcluster.Shape.pairsOf;

/** Every key of ParallelCluster 3, with what is said of those that Muster has no use for. */
final class Schema {
    private static final Shape OFF = FLAG.usually("(?i)false|no|off|[fn0]");
    private static final Shape ON = FLAG.usually("(?i)true|yes|on|[ty1]");
    private static final Shape POSITIVE = number(1, 1_000_000);
    private static final Shape ANY_TEXT = matching("(?s).*", "some text");
    private static final Shape TYPE = matching("[a-z][a-z0-9-]*\\.[a-z0-9-]+", "an instance type, like c7i.xlarge");
    private static final Shape RANGE = matching(
            "(\\d{1,3}\\.){3}\\d{1,3}/\\d{1,2}|pl-[0-9a-z]+", "a range, like 203.0.113.0/24, or a prefix list's id");
    private static final Shape PRIORITY = number(1, 4_294_967_295L);
    private static final Shape SECONDS = number(1, 86_400);

    private static final Shape TAGS = listOf(group().needs(
                    "Key",
                    matching(
                            "(?!parallelcluster:|(?i:aws:|muster-)).{1,127}",
                            "up to 127 characters, without the reserved prefixes parallelcluster:, aws: and muster-"))
            .needs("Value", matching("(?s).{0,256}", "up to 256 characters")));

    private static final Shape VOLUME = group().with("Size", number(1, 65_536))
            .with("Encrypted", FLAG)
            .with("VolumeType", oneOf("gp3", "gp2", "io1", "io2", "st1", "sc1", "standard"))
            .with("Iops", POSITIVE.because("Only volumes of types gp3, io1 and io2 have this."))
            .with("Throughput", number(1, 100_000).because("Only volumes of type gp3 have this."));

    private static final Shape EPHEMERAL = group().with("MountDir", TEXT)
            .with("Encrypted", FLAG)
            .because("Muster does not format or mount an instance's own disks. Do that in an OnNodeStart script.");

    private static final Shape NETWORKING = group().with("SecurityGroups", listOf(id("sg")))
            .with("AdditionalSecurityGroups", listOf(id("sg")))
            .with(
                    "Proxy",
                    group().with("HttpProxyAddress", TEXT)
                            .because("Machines are given no proxy. Set it in a CustomAmi."));

    private static final Shape SSH = group().with("KeyName", TEXT)
            .with("AllowedIps", RANGE.because("With SecurityGroups, those alone decide who may connect."));

    private static final Shape DCV = group().with("Enabled", OFF)
            .with("Port", number(1, 65_535))
            .with("AllowedIps", RANGE)
            .because("Muster installs no remote desktop.");

    private static final Shape SCRIPT = group().with(
                    "Script",
                    matching("https?://\\S+|s3://[a-z0-9.-]+/.+", "a script's address, like s3://bucket/setup.sh"))
            .with("Args", listOf(ANY_TEXT));
    private static final Shape ACTION = SCRIPT.with("Sequence", listOf(SCRIPT));
    private static final Shape ACTIONS = group().with("OnNodeStart", ACTION).with("OnNodeConfigured", ACTION);

    private static final Shape IAM = group().with("InstanceProfile", arn("instance-profile"))
            .with("InstanceRole", arn("role"))
            .with("AdditionalIamPolicies", listOf(group().needs("Policy", arn("policy"))))
            .with(
                    "S3Access",
                    listOf(group().needs(
                                    "BucketName",
                                    matching("[a-z0-9*][a-z0-9*.-]{0,62}", "a bucket's name, without s3://"))
                            .with("KeyName", TEXT)
                            .with("EnableWriteAccess", FLAG)));

    private static final Shape IMAGE = group().with("CustomAmi", id("ami"));
    private static final Shape HEALTH = group().with("Gpu", group().with("Enabled", FLAG));
    private static final Shape PLACEMENT = group().with("Enabled", FLAG)
            .with("Name", TEXT)
            .with("Id", TEXT)
            .because("The placement group is not enabled, or is named twice.");
    private static final Shape RESERVATION = group().with("CapacityReservationId", id("cr"))
            .with(
                    "CapacityReservationResourceGroupArn",
                    matching("arn:[\\w-]+:resource-groups:.+", "a resource group's ARN"))
            .because("Spot instances cannot use a reservation, and others only one.");
    private static final Shape SLURM_SETTINGS = pairsOf(ANYTHING);

    private static final Shape HEAD = group().needs("InstanceType", TYPE)
            .needs(
                    "Networking",
                    NETWORKING
                            .needs("SubnetId", id("subnet"))
                            .with(
                                    "ElasticIp",
                                    matching(
                                            "(?i:true|false|yes|no|on|off)|[\\d.]{7,15}|eipalloc-\\w+",
                                            "true, false, or an address that exists")))
            .with("Ssh", SSH)
            .with(
                    "LocalStorage",
                    group().with("RootVolume", VOLUME.with("DeleteOnTermination", FLAG))
                            .with("EphemeralVolume", EPHEMERAL))
            .with("DisableSimultaneousMultithreading", OFF.because("The head node keeps all its threads."))
            .with("SharedStorageType", oneOf("Ebs", "Efs").usually("Ebs").because("SharedStorage has /home already."))
            .with("SharedStorageEfsSettings", group().with("Encrypted", FLAG).because("No EFS is made for /home."))
            .with("Dcv", DCV)
            .with("Imds", group().with("Secured", FLAG))
            .with("Image", IMAGE)
            .with("CustomActions", ACTIONS.with("OnNodeUpdated", ACTION))
            .with("Iam", IAM);

    private static final Shape RESOURCE = group().needs("Name", TEXT)
            .with("InstanceType", TYPE)
            .with("Instances", listOf(group().needs("InstanceType", TYPE)))
            .with("MinCount", number(0, 100_000))
            .with("MaxCount", number(1, 100_000))
            .with(
                    "SpotPrice",
                    matching("\\d{1,6}(\\.\\d{0,6})?|\\.\\d{1,6}", "US dollars an hour, like 0.45")
                            .because("It applies only above 0, in a queue of CapacityType SPOT."))
            .with(
                    "SchedulableMemory",
                    number(1, 1L << 30)
                            .because("The instance type is not known here, so the node gets 95% of what EC2 reports."))
            .with(
                    "DisableSimultaneousMultithreading",
                    OFF.because("The instance type is not known here, so the node gets all its threads."))
            .with(
                    "Efa",
                    group().with("Enabled", FLAG)
                            .with("GdrSupport", ON.because("GPUDirect is on wherever the type has it.")))
            .with("StaticNodePriority", PRIORITY.because("There are no static nodes."))
            .with("DynamicNodePriority", PRIORITY.because("There are no dynamic nodes."))
            .with("Networking", group().with("PlacementGroup", PLACEMENT))
            .with("CapacityReservationTarget", RESERVATION)
            .with("CustomSlurmSettings", SLURM_SETTINGS)
            .with("HealthChecks", HEALTH)
            .with("LaunchTemplateOverrides", ANYTHING.because("Muster launches without templates."))
            .with("Tags", TAGS);

    private static final Shape QUEUE = group().needs("Name", TEXT)
            .needs(
                    "Networking",
                    NETWORKING
                            .needs("SubnetIds", listOf(id("subnet")))
                            .with("AssignPublicIp", FLAG)
                            .with("PlacementGroup", PLACEMENT))
            .needs("ComputeResources", listOf(RESOURCE))
            .with("CapacityType", oneOf("ONDEMAND", "SPOT", "CAPACITY_BLOCK"))
            .with(
                    "AllocationStrategy",
                    oneOf(
                                    "lowest-price",
                                    "prioritized",
                                    "capacity-optimized",
                                    "price-capacity-optimized",
                                    "capacity-optimized-prioritized")
                            .usually("prioritized")
                            .because(
                                    "Muster tries the types and subnets in the order given. Put the preferred ones first."))
            .with("JobExclusiveAllocation", FLAG)
            .with("CustomSlurmSettings", SLURM_SETTINGS)
            .with(
                    "ComputeSettings",
                    group().with(
                                    "LocalStorage",
                                    group().with("RootVolume", VOLUME).with("EphemeralVolume", EPHEMERAL)))
            .with("CapacityReservationTarget", RESERVATION)
            .with("HealthChecks", HEALTH)
            .with("CustomActions", ACTIONS)
            .with("Iam", IAM)
            .with("Image", IMAGE)
            .with("Tags", TAGS);

    private static final String ACCOUNTING =
            "Accounting is built in, and needs no database. Bring accounts over with sacctmgr dump and load.";

    private static final Shape SETTINGS = group().with("ScaledownIdletime", number(-1, Integer.MAX_VALUE))
            .with(
                    "QueueUpdateStrategy",
                    oneOf("COMPUTE_FLEET_STOP", "DRAIN", "TERMINATE")
                            .usually("DRAIN")
                            .because("A node that an update replaces always finishes its jobs first, as with DRAIN."))
            .with(
                    "EnableMemoryBasedScheduling",
                    ON.because(
                            "Memory is always scheduled. A job that asks for none gets its CPUs' share of the node's."))
            .with("CustomSlurmSettings", listOf(SLURM_SETTINGS))
            .with(
                    "CustomSlurmSettingsIncludeFile",
                    TEXT.because("Nothing is fetched. Put its lines under CustomSlurmSettings."))
            .with(
                    "Database",
                    group().needs("Uri", TEXT)
                            .needs("UserName", TEXT)
                            .needs("PasswordSecretArn", TEXT)
                            .with("DatabaseName", TEXT)
                            .because(ACCOUNTING))
            .with(
                    "ExternalSlurmdbd",
                    group().needs("Host", TEXT).with("Port", number(1, 65_535)).because(ACCOUNTING))
            .with("MungeKeySecretArn", TEXT.because("Hosts prove themselves with certificates, and need no MUNGE."))
            .with(
                    "Dns",
                    group().with("DisableManagedDns", ON)
                            .with("HostedZoneId", TEXT)
                            .with("UseEc2Hostnames", OFF)
                            .because("Nodes have their own names, and find each other through /etc/hosts."));

    private static final Shape SCHEDULING = group().needs(
                    "Scheduler", matching("slurm", "slurm, with SlurmQueues: no other scheduler's queues are imported"))
            .with(
                    "ScalingStrategy",
                    oneOf("all-or-nothing", "greedy-all-or-nothing", "best-effort")
                            .usually("all-or-nothing")
                            .because("A job gets all its machines, or those that it got are returned."))
            .with("SlurmSettings", SETTINGS)
            .with("SlurmQueues", listOf(QUEUE))
            .with("AwsBatchQueues", ANYTHING)
            .with("AwsBatchSettings", ANYTHING);

    private static final Shape KEPT = oneOf("Delete", "Retain");
    private static final String UNSUITED = "It does not apply to storage that exists, or to storage of this kind.";

    private static final Shape EBS = VOLUME.with("VolumeId", id("vol"))
            .with("SnapshotId", id("snap"))
            .with("KmsKeyId", TEXT)
            .with("DeletionPolicy", oneOf("Delete", "Retain", "Snapshot"))
            .with(
                    "Raid",
                    group().needs("Type", oneOf("0", "1"))
                            .with("NumberOfVolumes", number(2, 5))
                            .because("One volume of the same capacity is made in place of the array."));

    private static final Shape EFS = group().with("FileSystemId", id("fs"))
            .with("Encrypted", FLAG)
            .with("KmsKeyId", TEXT)
            .with("PerformanceMode", oneOf("generalPurpose", "maxIO"))
            .with("ThroughputMode", oneOf("bursting", "provisioned", "elastic"))
            .with("ProvisionedThroughput", POSITIVE)
            .with("EncryptionInTransit", FLAG)
            .with("IamAuthorization", FLAG)
            .with("AccessPointId", id("fsap"))
            .with("DeletionPolicy", KEPT);

    private static final String BACKUPS =
            "The file system is made empty, with FSx's own backup and maintenance settings.";

    private static final Shape LUSTRE = group().with("FileSystemId", id("fs"))
            .with("StorageCapacity", number(1, 100_000_000))
            .with("DeploymentType", oneOf("SCRATCH_1", "SCRATCH_2", "PERSISTENT_1", "PERSISTENT_2"))
            .with("PerUnitStorageThroughput", POSITIVE)
            .with("StorageType", oneOf("SSD", "HDD"))
            .with("DriveCacheType", oneOf("READ"))
            .with("DataCompressionType", oneOf("LZ4"))
            .with("KmsKeyId", TEXT)
            .with("ImportPath", TEXT)
            .with("ExportPath", TEXT)
            .with("AutoImportPolicy", oneOf("NEW", "NEW_CHANGED", "NEW_CHANGED_DELETED"))
            .with("ImportedFileChunkSize", POSITIVE.because("FSx's own chunk size is used."))
            .with(
                    "DataRepositoryAssociations",
                    ANYTHING.because(
                            "Add them once the file system exists: aws fsx create-data-repository-association."))
            .with("BackupId", TEXT.because(BACKUPS))
            .with("AutomaticBackupRetentionDays", number(0, 90).because(BACKUPS))
            .with("CopyTagsToBackups", FLAG.because(BACKUPS))
            .with("DailyAutomaticBackupStartTime", TEXT.because(BACKUPS))
            .with("WeeklyMaintenanceStartTime", TEXT.because(BACKUPS))
            .with("DeletionPolicy", KEPT);

    private static final Shape STORAGE = group().needs(
                    "Name", matching("[\\w .:/=+@-]{1,30}", "up to 30 letters, digits and _ . : / = + - @"))
            .needs("MountDir", matching("[\\w./+@-]*\\w[\\w./+@-]*", "a path of letters, digits and . _ - + @"))
            .needs("StorageType", oneOf("Ebs", "Efs", "FsxLustre", "FsxOntap", "FsxOpenZfs", "FileCache"))
            .with("EbsSettings", EBS)
            .with("EfsSettings", EFS)
            .with("FsxLustreSettings", LUSTRE)
            .with("FsxOntapSettings", group().needs("VolumeId", id("fsvol")))
            .with("FsxOpenZfsSettings", group().needs("VolumeId", id("fsvol")))
            .with("FileCacheSettings", group().needs("FileCacheId", id("fc")))
            .because(UNSUITED);

    private static final Shape MONITORING = group().with("DetailedMonitoring", FLAG)
            .with(
                    "Logs",
                    group().with(
                                    "CloudWatch",
                                    group().with("Enabled", FLAG)
                                            .with(
                                                    "RetentionInDays",
                                                    oneOf(
                                                            "0 1 3 5 7 14 30 60 90 120 150 180 365 400 545 731 1096 1827 2192 2557 2922 3288 3653"
                                                                    .split(" ", -1)))
                                            .with("DeletionPolicy", KEPT)
                                            .because("No logs are sent to CloudWatch."))
                            .with("Rotation", group().with("Enabled", ON).because("Muster always rotates its logs.")))
            .with(
                    "Dashboards",
                    group().with("CloudWatch", group().with("Enabled", OFF))
                            .because("No CloudWatch dashboard is made."))
            .with(
                    "Alarms",
                    group().with("Enabled", OFF)
                            .because("No CloudWatch alarms are made. See mail.alerts and webhook in cluster.yaml."));

    private static final Shape DIRECTORY = group().needs("DomainName", TEXT)
            .needs("DomainAddr", TEXT)
            .needs("PasswordSecretArn", TEXT)
            .needs("DomainReadOnlyUser", TEXT)
            .with("LdapTlsCaCert", TEXT.because("It is not a file's whole path."))
            .with("LdapTlsReqCert", oneOf("never", "allow", "try", "demand", "hard"))
            .with("LdapAccessFilter", TEXT)
            .with("GenerateSshKeysForUsers", FLAG)
            .with("AdditionalSssdConfigs", pairsOf(TEXT));

    private static final String INTERNAL = "It changes ParallelCluster's own software, which Muster does not run.";

    private static final Shape DEVELOPMENT = group().with(
                    "Timeouts",
                    group().with("HeadNodeBootstrapTimeout", SECONDS).with("ComputeNodeBootstrapTimeout", SECONDS))
            .with("Cookbook", ANYTHING)
            .with("NodePackage", ANYTHING)
            .with("AwsBatchCliPackage", ANYTHING)
            .with("ClusterTemplate", ANYTHING)
            .with("AmiSearchFilters", ANYTHING)
            .with("InstanceTypesData", ANYTHING)
            .with("ComputeStartupTimeMetricEnabled", ANYTHING)
            .with("EfaInterfaceType", ANYTHING)
            .with("CliAttributeOverrides", ANYTHING)
            .because(INTERNAL);

    static final Shape FILE = group().with("Region", matching("[a-z]{2,4}(-[a-z]+)+-\\d+", "a region, like eu-west-1"))
            .needs(
                    "Image",
                    IMAGE.needs(
                            "Os",
                            oneOf(
                                    "alinux2023",
                                    "ubuntu2404",
                                    "ubuntu2204",
                                    "rhel9",
                                    "rocky9",
                                    "rhel8",
                                    "rocky8",
                                    "alinux2",
                                    "ubuntu2004",
                                    "ubuntu1804",
                                    "centos7",
                                    "centos8")))
            .needs("HeadNode", HEAD)
            .needs("Scheduling", SCHEDULING)
            .with("SharedStorage", listOf(STORAGE))
            .with("Monitoring", MONITORING)
            .with("Tags", TAGS)
            .with(
                    "Iam",
                    group().with("PermissionsBoundary", arn("policy"))
                            .with("ResourcePrefix", TEXT)
                            .with("Roles", ANYTHING.because("No Lambda function is made.")))
            .with(
                    "Imds",
                    group().with("ImdsSupport", oneOf("v1.0", "v2.0").usually("v2.0"))
                            .because("Every instance requires IMDSv2."))
            .with(
                    "LoginNodes",
                    group().needs("Pools", listOf(ANYTHING))
                            .because(
                                    "No login nodes are made. Users log in to the head node, or to a host that you add with muster join."))
            .with("DirectoryService", DIRECTORY)
            .with("CustomS3Bucket", TEXT.because("This is no bucket's name, so a bucket is made."))
            .with(
                    "AdditionalResources",
                    TEXT.because("Muster does not use CloudFormation. Deploy that template as a stack of its own."))
            .with(
                    "AdditionalPackages",
                    group().with(
                                    "IntelSoftware",
                                    group().with("IntelHpcPlatform", OFF)
                                            .with("OneApi", ANYTHING)
                                            .with("Python", OFF))
                            .because("Install them in a CustomAmi, or with an OnNodeConfigured script."))
            .with(
                    "DeploymentSettings",
                    group().with("DisableSudoAccessForDefaultUser", OFF.because("The image's own user keeps sudo."))
                            .with(
                                    "DefaultUserHome",
                                    oneOf("Shared", "Local", "shared", "local")
                                            .usually("(?i)shared")
                                            .because("All homes are shared."))
                            .with("LambdaFunctionsVpcConfig", ANYTHING.because("No Lambda function is made.")))
            .with("DevSettings", DEVELOPMENT)
            .because("Muster has no equivalent.");

    private Schema() {}

    private static Shape arn(String kind) {
        return matching(
                "arn:[\\w-]+:iam::\\w+:%s/\\S+".formatted(kind),
                "an ARN, like arn:aws:iam::123456789012:%s/NAME".formatted(kind));
    }
}
