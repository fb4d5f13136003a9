package io.muster.cloud.ec2;

import io.muster.cloud.CloudException;
import io.muster.cloud.aws.AwsErrors;
import io.muster.cloud.aws.AwsSession;
import io.muster.cloud.aws.JsonService;
import io.muster.cloud.head.Notebook;
import io.muster.core.cloud.Ec2Head;
import io.muster.core.cloud.Ec2Template;
import io.muster.core.cloud.Ec2Venue;
import io.muster.core.cloud.Failure;
import io.muster.core.cloud.Group;
import io.muster.core.cloud.GroupBuilder;
import io.muster.core.head.Design;
import io.muster.core.head.Head;
import io.muster.core.head.Storage;
import io.muster.core.node.NodeSpec;
import io.muster.core.value.MemorySize;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.regions.PartitionMetadata;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.ec2.model.Filter;
import software.amazon.awssdk.services.ec2.model.Instance;
import software.amazon.awssdk.services.ec2.model.ResourceType;
import software.amazon.awssdk.services.ec2.model.Tag;
import software.amazon.awssdk.services.ec2.model.TagSpecification;
import tools.jackson.databind.JsonNode;

/**
 * What the parts of a whole cluster in an account share: the way there, and the tags and names by which each is found
 * again. A part is something like "head" or "storage-data".
 */
record Estate(Design design, Ec2Head settings, Notebook notebook, AwsSession session, PacedEc2 ec2) {
    static final String HEAD = "head";
    static final String PART_TAG = "muster-part";

    /** AWS's advice on how long something new may be missing from its answers. */
    static final Duration LAG = Duration.ofMinutes(5);

    private static final Duration FIRST_PAUSE = Duration.ofMillis(200);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(5);

    String id() {
        return notebook.owner().id();
    }

    String region() {
        return settings.access().region();
    }

    PartitionMetadata partition() {
        return PartitionMetadata.of(Region.of(region()));
    }

    /** The head as a group of one, so that it is launched as a node is. */
    Group head() {
        Head head = design.head();
        NodeSpec shape = NodeSpec.of(HEAD, 1, new MemorySize(1));
        return GroupBuilder.builder(
                        Group.of(HEAD, List.of(HEAD), shape, new Ec2Venue(settings.access()), settings.machine()))
                .types(head.types())
                .zones(List.of(head.zone()))
                .rootVolume(head.rootVolume())
                .build();
    }

    /** The elastic groups on EC2. */
    List<Group> groups() {
        return design.layout().groups().stream()
                .filter(group -> group.template() instanceof Ec2Template)
                .toList();
    }

    static Ec2Template templateOf(Group group) {
        return (Ec2Template) group.template();
    }

    /** How the head and each group are launched. */
    Stream<Ec2Template> templates() {
        return Stream.concat(Stream.of(settings.machine()), groups().stream().map(Estate::templateOf));
    }

    List<Storage> storage(Storage.Kind kind) {
        return design.storage().stream().filter(each -> each.kind() == kind).toList();
    }

    /** A service for which the SDK has no client here. {@code variable} is its name in the environment. */
    JsonService service(String name, String variable) {
        return new JsonService(
                session,
                name,
                region(),
                URI.create(session.chosenEndpoint(variable)
                        .orElse("https://%s.%s.%s"
                                .formatted(name, region(), partition().dnsSuffix()))));
    }

    /** Unique in the account, and readable in its console. */
    String name(String part) {
        return String.join("-", notebook.owner().cluster(), id(), part);
    }

    Map<String, String> tags(String part) {
        var tags = new TreeMap<>(design.head().tags());
        tags.putAll(notebook.tags());
        tags.put(PART_TAG, part);
        tags.putIfAbsent("Name", notebook.owner().cluster() + "-" + part);
        return tags;
    }

    TagSpecification tagsFor(ResourceType kind, String part) {
        return TagSpecification.builder()
                .resourceType(kind)
                .tags(tags(part).entrySet().stream()
                        .map(tag -> Tag.builder()
                                .key(tag.getKey())
                                .value(tag.getValue())
                                .build())
                        .toList())
                .build();
    }

    /** As the services that speak JSON take them. */
    List<Map<String, String>> jsonTags(String part) {
        return tags(part).entrySet().stream()
                .map(tag -> Map.of("Key", tag.getKey(), "Value", tag.getValue()))
                .toList();
    }

    /** Which part of this cluster something is that such a service lists. */
    Optional<String> partOf(JsonNode listed) {
        Map<String, String> tags = listed.path("Tags")
                .valueStream()
                .collect(Collectors.toMap(
                        tag -> tag.path("Key").asString(""),
                        tag -> tag.path("Value").asString("")));
        return Optional.ofNullable(tags.get(PART_TAG)).filter(_ -> id().equals(tags.get(Notebook.PART_OF_TAG)));
    }

    /** All that was made with the cluster. */
    Filter ours() {
        return filter("tag:" + Notebook.PART_OF_TAG, id());
    }

    List<Filter> ours(String part) {
        return List.of(ours(), filter("tag:" + PART_TAG, part));
    }

    static Filter filter(String name, String... values) {
        return Filter.builder().name(name).values(values).build();
    }

    /** Empty if there is no such tag. */
    static String tag(List<Tag> tags, String key) {
        return tags.stream()
                .filter(tag -> tag.key().equals(key))
                .map(Tag::value)
                .findFirst()
                .orElse("");
    }

    /** Those that were terminated in the last hour or so are among them. One that has no state yet is not. */
    List<Instance> instances(List<Filter> filters) {
        return ec2.ask(client -> client.describeInstancesPaginator(ask -> ask.filters(filters)).reservations().stream()
                .flatMap(reservation -> reservation.instances().stream())
                .filter(instance -> instance.state() != null)
                .toList());
    }

    /** Looks until it finds, or the time is up. */
    <T> Optional<T> watch(String what, Duration limit, Supplier<Optional<T>> look) throws InterruptedException {
        Instant end = Instant.now().plus(limit);
        Optional<T> found = look.get();
        if (found.isEmpty()) {
            notebook.say("Waiting for " + what);
        }
        Duration pause = FIRST_PAUSE;
        while (found.isEmpty() && Instant.now().isBefore(end)) {
            Thread.sleep(pause);
            pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
            found = look.get();
        }
        return found;
    }

    <T> T await(String what, Duration limit, Supplier<Optional<T>> look) throws InterruptedException {
        return watch(what, limit, look)
                .orElseThrow(() -> new CloudException(
                        Failure.Kind.TRANSIENT,
                        "",
                        "Waited %d minutes for %s. Run the command again to go on."
                                .formatted(limit.toMinutes(), what)));
    }

    void until(String what, Duration limit, BooleanSupplier done) throws InterruptedException {
        var _ = await(what, limit, () -> Optional.of(done.getAsBoolean()).filter(Boolean::booleanValue));
    }

    /** Repeats a call while AWS's refusal matches a pattern, as it does until an earlier change has spread. */
    <T> T insist(String what, String refusal, Supplier<T> call) throws InterruptedException {
        return watch(what, LAG.multipliedBy(2), () -> unless(refusal, call)).orElseGet(call);
    }

    /** Nothing if AWS's refusal, which begins with its code, matches a pattern. */
    static <T> Optional<T> unless(String refusal, Supplier<T> call) {
        try {
            return Optional.of(call.get());
        } catch (AwsServiceException e) {
            if (Pattern.compile(refusal).matcher(AwsErrors.failureOf(e).words()).find()) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** Makes a call whose purpose has been served if it is refused like that. */
    static void tolerating(String refusal, Supplier<?> call) {
        var _ = unless(refusal, call);
    }
}
