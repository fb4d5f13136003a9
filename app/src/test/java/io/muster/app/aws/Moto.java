package io.muster.app.aws;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.RealCluster;
import io.muster.app.TestServer;
import io.muster.cloud.aws.AwsSession;
import io.muster.cloud.aws.JsonService;
import io.muster.core.cloud.AwsAccess;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.services.cloudwatchlogs.CloudWatchLogsClient;
import software.amazon.awssdk.services.cloudwatchlogs.model.LogGroup;
import software.amazon.awssdk.services.cloudwatchlogs.model.OutputLogEvent;
import software.amazon.awssdk.services.cloudwatchlogs.model.ResourceNotFoundException;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.ec2.model.Address;
import software.amazon.awssdk.services.ec2.model.Filter;
import software.amazon.awssdk.services.ec2.model.Instance;
import software.amazon.awssdk.services.ec2.model.InstanceAttributeName;
import software.amazon.awssdk.services.ec2.model.InstanceStateName;
import software.amazon.awssdk.services.ec2.model.SecurityGroup;
import software.amazon.awssdk.services.ec2.model.Snapshot;
import software.amazon.awssdk.services.ec2.model.Volume;
import software.amazon.awssdk.services.iam.IamClient;
import software.amazon.awssdk.services.iam.model.InstanceProfile;
import software.amazon.awssdk.services.iam.model.Role;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.Bucket;
import tools.jackson.databind.JsonNode;

/** moto on loopback, and clients to look into it. It is slow to start, so all tests share one and keep to their own names. */
final class Moto {
    private static final Pattern SERVING = Pattern.compile("Running on (http://127.0.0.1:\\d+)");
    private static Moto shared;

    final String url;
    final Ec2Client ec2;
    final CloudWatchLogsClient logs;
    final IamClient iam;
    final S3Client s3;

    private final String region;
    private final AwsSession session;

    private Moto(String url, String region) {
        this.url = url;
        this.region = region;
        session = new AwsSession(new AwsAccess(region, "", Sandbox.access(url).endpoint()));
        ec2 = session.client(Ec2Client.builder());
        logs = session.client(CloudWatchLogsClient.builder());
        iam = session.client(IamClient.builder());
        s3 = session.client(S3Client.builder());
    }

    static synchronized Moto shared() throws Exception {
        if (shared == null) {
            shared = new Moto(start(), Sandbox.REGION);
        }
        return shared;
    }

    static <T> T await(String what, Callable<Optional<T>> look) throws Exception {
        Instant end = Instant.now().plus(Duration.ofMinutes(4));
        while (true) {
            Optional<T> found = look.call();
            if (found.isPresent()) {
                return found.get();
            }
            assertThat(Instant.now()).as("waiting for " + what).isBefore(end);
            Thread.sleep(200);
        }
    }

    /** The same server, with clients for another region. */
    Moto in(String other) {
        return new Moto(url, other);
    }

    /** A new one, in which instances have loopback addresses. */
    String subnet() {
        String network =
                ec2.createVpc(vpc -> vpc.cidrBlock("127.7.0.0/16")).vpc().vpcId();
        return ec2.createSubnet(subnet ->
                        subnet.vpcId(network).cidrBlock("127.7.0.0/24").availabilityZone(zone()))
                .subnet()
                .subnetId();
    }

    /** Waits until a stream has a line with that text in it, and gives all its lines. */
    List<String> awaitLine(String group, String stream, String text) throws Exception {
        return await(
                "'%s' in stream %s".formatted(text, stream),
                () -> Optional.of(lines(group, stream))
                        .filter(lines -> lines.stream().anyMatch(line -> line.contains(text))));
    }

    List<String> lines(String group, String stream) {
        try {
            return logs.getLogEvents(get -> get.logGroupName(group).logStreamName(stream)).events().stream()
                    .map(OutputLogEvent::message)
                    .toList();
        } catch (ResourceNotFoundException _) {
            return List.of();
        }
    }

    /** The instances that have a tag, and have not gone. */
    List<Instance> instances(String tag, String value) {
        Filter tagged = Filter.builder().name("tag:" + tag).values(value).build();
        return ec2.describeInstances(all -> all.filters(tagged)).reservations().stream()
                .flatMap(reservation -> reservation.instances().stream())
                .filter(instance -> instance.state().name() != InstanceStateName.TERMINATED)
                .toList();
    }

    String userDataOf(String id) {
        String encoded = ec2.describeInstanceAttribute(
                        ask -> ask.instanceId(id).attribute(InstanceAttributeName.USER_DATA))
                .userData()
                .value();
        return new String(Base64.getDecoder().decode(encoded), UTF_8);
    }

    /** The id or name of every thing in the account, of each kind that a cluster may make, whatever its tags. */
    List<String> inventory() {
        JsonNode efs = service("elasticfilesystem").call(SdkHttpMethod.GET, "/2015-02-01/file-systems", null);
        return Stream.of(
                        ec2.describeInstances().reservations().stream()
                                .flatMap(reservation -> reservation.instances().stream())
                                .filter(instance -> instance.state().name() != InstanceStateName.TERMINATED)
                                .map(Instance::instanceId),
                        ec2.describeVolumes().volumes().stream().map(Volume::volumeId),
                        ec2.describeSnapshots().snapshots().stream().map(Snapshot::snapshotId),
                        ec2.describeSecurityGroups().securityGroups().stream().map(SecurityGroup::groupId),
                        ec2.describeAddresses().addresses().stream().map(Address::allocationId),
                        iam.listRoles().roles().stream().map(Role::arn),
                        iam.listInstanceProfiles().instanceProfiles().stream().map(InstanceProfile::arn),
                        s3.listBuckets().buckets().stream().map(Bucket::name),
                        logs.describeLogGroups().logGroups().stream().map(LogGroup::logGroupName),
                        Stream.concat(
                                        efs.path("FileSystems").valueStream(),
                                        lustres().valueStream())
                                .map(system -> system.path("FileSystemId").asString()))
                .flatMap(names -> names)
                .toList();
    }

    /** What has been added since an inventory was taken. */
    List<String> addedTo(List<String> before) {
        return inventory().stream().filter(name -> !before.contains(name)).toList();
    }

    JsonNode lustres() {
        return service("fsx")
                .invoke("AWSSimbaAPIService_v20180301.DescribeFileSystems", Map.of())
                .path("FileSystems");
    }

    private String zone() {
        return ec2.describeAvailabilityZones().availabilityZones().get(1).zoneName();
    }

    private JsonService service(String name) {
        return new JsonService(session, name, region, URI.create(url));
    }

    /** Null for none. */
    Integer retentionOf(String group) {
        return logs.describeLogGroups(groups -> groups.logGroupNamePrefix(group))
                .logGroups()
                .getFirst()
                .retentionInDays();
    }

    private static String start() throws Exception {
        var builder =
                new ProcessBuilder(TestServer.program("moto", "moto_server").toString(), "-H", "127.0.0.1", "-p", "0");
        Path output = Files.createTempFile("moto", ".log");
        output.toFile().deleteOnExit();
        builder.environment().clear();
        builder.environment().putAll(Sandbox.variables());
        builder.environment().put("MOTO_AMIS_PATH", RealCluster.CHECKOUT + "/app/src/test/resources/moto/images.json");
        builder.environment().put("MOTO_IAM_LOAD_MANAGED_POLICIES", "true");
        Process server = builder.redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(server::destroyForcibly));
        return await("moto to start", () -> addressIn(output, server));
    }

    private static Optional<String> addressIn(Path output, Process server) throws IOException {
        String text = Files.readString(output);
        assertThat(server.isAlive()).as(text).isTrue();
        return SERVING.matcher(text).results().map(match -> match.group(1)).findFirst();
    }
}
