package io.muster.cloud.ec2;

import io.muster.core.cloud.Ec2Storage;
import io.muster.core.head.Storage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** File systems of FSx: Lustre, new or not, and File Caches and volumes of ONTAP and OpenZFS that exist. */
record Fsx(Estate estate, Subnets subnets, Firewalls firewalls) {
    /** The least that FSx has. */
    private static final int USUAL_GIBIBYTES = 1200;

    private static final Duration PATIENCE = Duration.ofHours(1);

    void make(Storage storage) throws InterruptedException {
        Fate.note(estate, storage);
        if (find(storage).isEmpty()) {
            var _ = invoke("CreateFileSystem", request(storage));
        }
        JsonNode made = estate.await(
                "the Lustre of storage %s, which takes some ten minutes".formatted(storage.name()),
                PATIENCE,
                () -> find(storage).filter(system -> !stage(system).equals("CREATING")));
        if (stage(made).equals("FAILED")) {
            throw new Unfit("FSx could not make %s: %s Terminate the cluster, and mend storage %s."
                    .formatted(idOf(made), made.at("/FailureDetails/Message").asString(""), storage.name()));
        }
    }

    String source(Storage storage) {
        String id = storage.id();
        if (id.startsWith("fsvol-")) {
            return volumeSource(one("Volume", id));
        }
        JsonNode system = storage.isNew()
                ? find(storage).orElseThrow(() -> Unfit.missing("The Lustre of storage " + storage.name()))
                : one(id.startsWith("fc-") ? "FileCache" : "FileSystem", id);
        if (!system.path("FileSystemType").asString("LUSTRE").equals("LUSTRE")) {
            throw new Unfit("%s is not Lustre. Name one of its volumes, with type nfs.".formatted(id));
        }
        return "%s@tcp:/%s"
                .formatted(
                        system.path("DNSName").asString(),
                        system.at("/LustreConfiguration/MountName").asString("fsx"));
    }

    /** Says whether any stays. */
    boolean remove() throws InterruptedException {
        if (!Fate.concerns(estate, Storage.Kind.LUSTRE)) {
            return false;
        }
        var kept = new HashSet<String>();
        for (JsonNode system : ours()) {
            String part = estate.partOf(system).orElseThrow();
            if (Fate.of(estate, Storage.Kind.LUSTRE, part, idOf(system)) == Fate.KEEP) {
                kept.add(idOf(system));
                estate.notebook().kept("Lustre %s of %s".formatted(idOf(system), Fate.nameOf(part)));
            } else if (!stage(system).equals("DELETING")) {
                var _ = invoke("DeleteFileSystem", Map.of("FileSystemId", idOf(system)));
            }
        }
        estate.until(
                "Lustre to be deleted",
                PATIENCE,
                () -> ours().stream().map(Fsx::idOf).allMatch(kept::contains));
        return !kept.isEmpty();
    }

    private String volumeSource(JsonNode volume) {
        if (volume.has("OntapConfiguration")) {
            JsonNode server = one(
                    "StorageVirtualMachine",
                    volume.at("/OntapConfiguration/StorageVirtualMachineId").asString());
            return server.at("/Endpoints/Nfs/DNSName").asString() + ":"
                    + volume.at("/OntapConfiguration/JunctionPath").asString();
        }
        return one("FileSystem", idOf(volume)).path("DNSName").asString() + ":"
                + volume.at("/OpenZFSConfiguration/VolumePath").asString();
    }

    private ObjectNode request(Storage storage) {
        Ec2Storage wish = storage.ec2();
        String cache = wish.storageType().equals("HDD") ? "NONE" : null;
        ObjectNode request = JsonMapper.shared()
                .createObjectNode()
                .put("ClientRequestToken", estate.notebook().token("lustre-" + storage.name()))
                .put("FileSystemType", "LUSTRE")
                // Newer clients cannot mount the version that FSx would choose.
                .put("FileSystemTypeVersion", wish.deploymentType().equals("SCRATCH_1") ? null : "2.15")
                .put("StorageCapacity", storage.gibibytes() > 0 ? storage.gibibytes() : USUAL_GIBIBYTES)
                .put("StorageType", RunRequest.given(wish.storageType()))
                .put("KmsKeyId", RunRequest.given(wish.kmsKey()))
                .putPOJO("SubnetIds", List.of(subnets.ofHead().subnetId()))
                .putPOJO("SecurityGroupIds", List.of(firewalls.idOf(Firewalls.STORAGE)))
                .putPOJO("Tags", estate.jsonTags(Fate.partOf(storage)))
                .removeNulls();
        request.putObject("LustreConfiguration")
                .put("DeploymentType", wish.deploymentType())
                .put("PerUnitStorageThroughput", RunRequest.given(wish.throughput()))
                .put("DriveCacheType", wish.driveCache().isEmpty() ? cache : wish.driveCache())
                .put("DataCompressionType", RunRequest.given(wish.compression()))
                .put("ImportPath", RunRequest.given(wish.importPath()))
                .put("ExportPath", RunRequest.given(wish.exportPath()))
                .put("AutoImportPolicy", RunRequest.given(wish.autoImport()))
                .removeNulls();
        return request;
    }

    private Optional<JsonNode> find(Storage storage) {
        return ours().stream()
                .filter(system -> estate.partOf(system).orElseThrow().equals(Fate.partOf(storage)))
                .filter(system -> !stage(system).equals("DELETING"))
                .findFirst();
    }

    private List<JsonNode> ours() {
        var found = new ArrayList<JsonNode>();
        Map<String, String> query = Map.of();
        while (true) {
            JsonNode page = invoke("DescribeFileSystems", query);
            page.path("FileSystems")
                    .valueStream()
                    .filter(system -> estate.partOf(system).isPresent())
                    .forEach(found::add);
            if (!page.hasNonNull("NextToken")) {
                return found;
            }
            query = Map.of("NextToken", page.path("NextToken").asString());
        }
    }

    /** FSx names the call, its argument and its answer after the kind of thing. */
    private JsonNode one(String kind, String id) {
        return Estate.unless("NotFound", () -> invoke("Describe" + kind + "s", Map.of(kind + "Ids", List.of(id))))
                .flatMap(page -> page.path(kind + "s").valueStream().findFirst())
                .orElseThrow(() -> new Unfit("FSx has no %s in %s. Check the id.".formatted(id, estate.region())));
    }

    private JsonNode invoke(String call, Object body) {
        return estate.service("fsx", "FSX").invoke("AWSSimbaAPIService_v20180301." + call, body);
    }

    private static String idOf(JsonNode listed) {
        return listed.path("FileSystemId").asString();
    }

    private static String stage(JsonNode system) {
        return system.path("Lifecycle").asString("");
    }
}
