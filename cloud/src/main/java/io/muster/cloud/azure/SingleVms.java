package io.muster.cloud.azure;

import static java.util.stream.Collectors.toMap;

import com.azure.core.http.HttpMethod;
import io.muster.cloud.Batches;
import io.muster.core.cloud.Instance;
import io.muster.core.cloud.Launch;
import io.muster.core.cloud.LaunchOrder;
import io.muster.core.cloud.Launched;
import io.muster.core.cloud.Owner;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** VMs that stand alone, each made by a call of its own. */
final class SingleVms {
    private final Arm arm;
    private final Owner owner;
    private final String region;
    private final InstantSource clock;
    private final Throttle creations;
    private final Throttle deletions;

    /** Listings lag, so a VM that was made or seen is asked for by name before it counts as gone. */
    private final Map<String, Expected> expected = new ConcurrentHashMap<>();

    private record Expected(String token, @Nullable Operation creation) {}

    SingleVms(Arm arm, Owner owner, String region, InstantSource clock) {
        this.arm = arm;
        this.owner = owner;
        this.region = region;
        this.clock = clock;
        creations = new Throttle("new VMs", 1500, 500, clock);
        deletions = new Throttle("deletions", 1500, 500, clock);
    }

    static String path(String name) {
        return "virtualMachines/" + name;
    }

    Launched launch(LaunchOrder order, Blueprint blueprint, Quota quota) {
        Launch launch = order.launch();
        List<String> names = Batches.names(launch);
        if (quota.room() < names.size()) {
            // If the order has come before, its own VMs are part of what fills the quota.
            List<String> made =
                    ours().stream().map(Resource::name).filter(names::contains).toList();
            names = Stream.concat(made.stream(), names.stream())
                    .distinct()
                    .limit(quota.allow(launch, made.size()))
                    .toList();
        }
        return quota.explain(
                launch, Batches.launch(order, names, name -> create(name, blueprint, launch.token()), this::delete));
    }

    List<Instance> list() {
        var missing = new HashMap<>(expected);
        List<Resource> vms = ours();
        Map<String, JsonNode> views = vms.stream().anyMatch(vm -> vm.is("Succeeded|Failed")) ? views() : Map.of();
        var instances = new ArrayList<Instance>();
        for (Resource vm : vms) {
            missing.remove(vm.name());
            instances.add(instance(vm, views.getOrDefault(id(vm.json()), MissingNode.getInstance())));
        }
        missing.forEach((name, known) ->
                instances.add(lookUp(name).map(vm -> instance(vm, vm.view())).orElseGet(() -> absent(name, known))));
        instances.stream()
                .filter(instance -> instance.state() == Instance.State.GONE)
                .forEach(instance -> expected.remove(instance.id()));
        return instances;
    }

    /** Forced, since nothing on the disk is kept. A deletion that fails leaves a failed VM, which is deleted again. */
    void delete(String name) {
        Reply reply = arm.call(HttpMethod.DELETE, arm.inGroup(path(name) + "?forceDeletion=true"), null, deletions);
        if (reply.status() != 404) {
            var _ = reply.accepted();
        }
    }

    private void create(String name, Blueprint blueprint, String token) {
        Reply reply = arm.call(HttpMethod.PUT, arm.inGroup(path(name)), blueprint.vm(name), creations)
                .accepted();
        expected.put(name, new Expected(token, new Operation(reply, arm, clock)));
    }

    private List<Resource> ours() {
        return arm.list(arm.inGroup("virtualMachines")).stream()
                .map(Resource::new)
                .filter(vm -> vm.belongsTo(owner, region))
                .toList();
    }

    /** Only this listing has power states, and only the other has tags. */
    private Map<String, JsonNode> views() {
        return arm.list(arm.inSubscription("virtualMachines?statusOnly=true")).stream()
                .collect(toMap(SingleVms::id, vm -> new Resource(vm).view(), (first, _) -> first));
    }

    private Optional<Resource> lookUp(String name) {
        return arm.find(arm.inGroup(path(name) + "?$expand=instanceView"))
                .map(Resource::new)
                .filter(vm -> vm.belongsTo(owner, region));
    }

    /** Without its cause a lack of capacity would pass for a failed boot, so that is sought wherever Azure may keep it. */
    private Instance instance(Resource vm, JsonNode view) {
        String token = vm.tag(Owner.TOKEN_TAG);
        Operation creation = expected.computeIfAbsent(vm.name(), _ -> new Expected(token, null))
                .creation();
        Instance listed = vm.instance(token, view);
        if (!vm.is("Failed") || !unexplained(listed)) {
            return listed;
        }
        Instance fresh = lookUp(vm.name())
                .map(found -> found.instance(token, found.view()))
                .orElse(listed);
        if (creation == null || !unexplained(fresh)) {
            return fresh;
        }
        return creation.running()
                ? fresh.withState(Instance.State.STARTING)
                : fresh.withFailure(creation.failure().orElse(null));
    }

    private static boolean unexplained(Instance instance) {
        return instance.state() == Instance.State.FAILED && instance.failure() == null;
    }

    private static Instance absent(String name, Expected known) {
        Operation creation = known.creation();
        if (creation != null && creation.running()) {
            return Instance.of(name, known.token(), Instance.State.STARTING);
        }
        return Instance.of(name, known.token(), Instance.State.GONE)
                .withFailure(creation == null ? null : creation.failure().orElse(null));
    }

    private static String id(JsonNode vm) {
        return vm.path("id").asString("").toLowerCase(Locale.ROOT);
    }
}
