package io.muster.cloud.ec2;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.muster.core.cloud.Ec2Storage;
import io.muster.core.head.Storage;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.services.ec2.model.Subnet;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** File systems of EFS. A new one has a mount target in each zone that has machines. */
record Efs(Estate estate, Subnets subnets, Firewalls firewalls) {
    private static final String SYSTEMS = "/2015-02-01/file-systems";
    private static final String TARGETS = "/2015-02-01/mount-targets";
    private static final Duration PATIENCE = Duration.ofMinutes(15);

    void make(Storage storage) throws InterruptedException {
        Fate.note(estate, storage);
        if (find(storage).isEmpty()) {
            Estate.tolerating("^FileSystemAlreadyExists", () -> call(SdkHttpMethod.POST, SYSTEMS, request(storage)));
        }
        String id = idOf(estate.await(
                "the EFS of storage " + storage.name(),
                PATIENCE,
                () -> find(storage).filter(Efs::isAvailable)));
        for (Subnet subnet : zonesWithoutTarget(id)) {
            Map<String, Object> target = Map.of(
                    "FileSystemId", id,
                    "SubnetId", subnet.subnetId(),
                    "SecurityGroups", List.of(firewalls.idOf(Firewalls.STORAGE)));
            Estate.tolerating("^MountTargetConflict", () -> call(SdkHttpMethod.POST, TARGETS, target));
        }
        estate.until(
                "the mount targets of " + id,
                PATIENCE,
                () -> zonesWithoutTarget(id).isEmpty() && targets(id).stream().allMatch(Efs::isAvailable));
    }

    String source(Storage storage) {
        String id = storage.isNew()
                ? idOf(find(storage).orElseThrow(() -> Unfit.missing("The EFS of storage " + storage.name())))
                : storage.id();
        return "%s.efs.%s.%s:/"
                .formatted(id, estate.region(), estate.partition().dnsSuffix());
    }

    /** Its name can be resolved only in the zones that have one. */
    List<Subnet> zonesWithoutTarget(String id) {
        Set<String> served = targets(id).stream()
                .map(target -> target.path("AvailabilityZoneName").asString(""))
                .collect(Collectors.toSet());
        return subnets.oneInEachZone().stream()
                .filter(subnet -> !served.contains(subnet.availabilityZone()))
                .toList();
    }

    /** One that is kept loses its mount targets too: they have the cluster's security group, and a start makes new ones. */
    void remove() throws InterruptedException {
        for (JsonNode system : Fate.concerns(estate, Storage.Kind.EFS) ? ours() : List.<JsonNode>of()) {
            String id = idOf(system);
            String part = estate.partOf(system).orElseThrow();
            for (JsonNode target : targets(id)) {
                Estate.tolerating(
                        "^MountTargetNotFound",
                        () -> call(
                                SdkHttpMethod.DELETE,
                                TARGETS + "/" + target.path("MountTargetId").asString(),
                                null));
            }
            estate.until(
                    "the mount targets of %s to go".formatted(id),
                    PATIENCE,
                    () -> targets(id).isEmpty());
            if (Fate.of(estate, Storage.Kind.EFS, part, id) == Fate.KEEP) {
                estate.notebook().kept("EFS %s of %s".formatted(id, Fate.nameOf(part)));
            } else {
                Estate.tolerating("^FileSystemNotFound", () -> call(SdkHttpMethod.DELETE, SYSTEMS + "/" + id, null));
            }
        }
    }

    private ObjectNode request(Storage storage) {
        Ec2Storage wish = storage.ec2();
        return JsonMapper.shared()
                .createObjectNode()
                .put("CreationToken", estate.notebook().token("efs-" + storage.name()))
                .put("Encrypted", wish.encrypted())
                .put("KmsKeyId", RunRequest.given(wish.kmsKey()))
                .put("PerformanceMode", RunRequest.given(wish.performanceMode()))
                .put("ThroughputMode", RunRequest.given(wish.throughputMode()))
                .put("ProvisionedThroughputInMibps", RunRequest.given(wish.throughput()))
                .putPOJO("Tags", estate.jsonTags(Fate.partOf(storage)))
                .removeNulls();
    }

    private Optional<JsonNode> find(Storage storage) {
        return ours().stream()
                .filter(system -> estate.partOf(system).orElseThrow().equals(Fate.partOf(storage)))
                .findFirst();
    }

    private List<JsonNode> ours() {
        var found = new ArrayList<JsonNode>();
        String marker = "";
        do {
            JsonNode page = call(
                    SdkHttpMethod.GET,
                    SYSTEMS + (marker.isEmpty() ? "" : "?Marker=" + URLEncoder.encode(marker, UTF_8)),
                    null);
            page.path("FileSystems")
                    .valueStream()
                    .filter(system -> estate.partOf(system).isPresent())
                    .filter(system ->
                            !system.path("LifeCycleState").asString("").startsWith("delet"))
                    .forEach(found::add);
            marker = page.hasNonNull("NextMarker") ? page.path("NextMarker").asString() : "";
        } while (!marker.isEmpty());
        return found;
    }

    private List<JsonNode> targets(String id) {
        return call(SdkHttpMethod.GET, TARGETS + "?FileSystemId=" + URLEncoder.encode(id, UTF_8), null)
                .path("MountTargets")
                .valueStream()
                .filter(target -> !target.path("LifeCycleState").asString("").equals("deleted"))
                .toList();
    }

    private JsonNode call(SdkHttpMethod method, String path, @Nullable Object body) {
        return estate.service("elasticfilesystem", "EFS").call(method, path, body);
    }

    private static String idOf(JsonNode system) {
        return system.path("FileSystemId").asString();
    }

    private static boolean isAvailable(JsonNode listed) {
        return listed.path("LifeCycleState").asString("").equals("available");
    }
}
