package io.muster.app.azure;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The state of the fake's resource group. Work that Azure does after its reply waits for {@link #settle}. */
final class Compute {
    final Map<String, Vm> vms = new TreeMap<>();
    final Map<String, ObjectNode> sets = new TreeMap<>();

    /** Disks and NICs, which stay unless their VM was told to take them along. */
    final TreeSet<String> parts = new TreeSet<>();

    final Map<String, Integer> limits =
            new HashMap<>(Map.of("cores", 100_000, "lowPriorityCores", 100_000, "standardFSv2Family", 100_000));

    /** How many more VMs of a size can be allocated; any number if it is not here. */
    final Map<String, Integer> stock = new HashMap<>();

    /** Whether a VM that was not allocated stays as a failed one, and whether that says why. */
    boolean keepsFailures = true;

    boolean explainsFailures = true;
    boolean listingLags;

    /** Whether a set's new VMs appear only once it has finished growing. */
    boolean namesLate;

    Consumer<Vm> onBoot = _ -> {};
    Consumer<Vm> onDelete = _ -> {};

    private final List<Object> operations = new ArrayList<>();
    private final List<Runnable> pending = new ArrayList<>();
    private final Map<String, String> setErrors = new HashMap<>();

    private final String prefix;

    /** {@code prefix} begins the ids of the resource group's machines. */
    Compute(String prefix) {
        this.prefix = prefix;
    }

    static String words(String code) {
        return "We do not have sufficient capacity (" + code + ").";
    }

    void settle() {
        List<Runnable> due = List.copyOf(pending);
        pending.clear();
        due.forEach(Runnable::run);
    }

    Response operation(int number) {
        return Response.of(200, operations.get(number));
    }

    Stream<JsonNode> usages() {
        return limits.keySet().stream()
                .map(name -> Response.json(Map.of(
                        "currentValue",
                        used(name),
                        "limit",
                        limits.get(name),
                        "name",
                        Map.of("value", name, "localizedValue", name + " vCPUs"))));
    }

    Stream<Vm> singles() {
        return vms.values().stream().filter(vm -> !vm.inSet() && vm.listed);
    }

    List<Vm> members(String set) {
        return vms.values().stream().filter(vm -> vm.name.startsWith(set + "_")).toList();
    }

    Response putVm(String name, JsonNode body) {
        Vm old = vms.get(name);
        if (old != null) {
            return old.body.at("/properties/osProfile").equals(body.at("/properties/osProfile"))
                    ? Response.of(200, old.shown(false))
                    : Response.error(409, "PropertyChangeNotAllowed", "Changing property 'osProfile' is not allowed.");
        }
        return withinQuota(body, 1, () -> {
            Vm vm = add(name, body);
            vm.listed = !listingLags;
            parts.add(name + " disk");
            if (!body.at("/properties/networkProfile").has("networkInterfaces")) {
                parts.add(name + " nic");
            }
            return begin(201, vm.shown(false), () -> allocate(vm));
        });
    }

    Response patchVm(Vm vm, JsonNode change) {
        vm.body
                .withObject("/properties/storageProfile")
                .set("dataDisks", change.at("/properties/storageProfile/dataDisks"));
        return Response.of(200, vm.shown(false));
    }

    Response deallocate(Vm vm) {
        return begin(202, Map.of(), () -> {
            vm.power = "deallocated";
            return "";
        });
    }

    /** It needs room anew. */
    Response start(Vm vm) {
        vm.provisioning = "Creating";
        return begin(202, Map.of(), () -> allocate(vm));
    }

    Response deleteVm(String name) {
        return vms.containsKey(name) ? delete(List.of(vms.get(name)), () -> {}) : new Response(204, "", Map.of());
    }

    /** A lower capacity takes the oldest VMs, which are the likeliest to be busy. */
    Response putSet(String name, ObjectNode body) {
        List<Vm> members = members(name);
        int more = body.at("/sku/capacity").asInt() - members.size();
        return withinQuota(body, more, () -> {
            members.stream().limit(Math.max(0, -more)).forEach(this::remove);
            body.put("name", name)
                    .put("id", prefix + "virtualMachineScaleSets/" + name)
                    .withObject("/properties")
                    .put("provisioningState", sets.containsKey(name) ? "Updating" : "Creating");
            sets.put(name, body);
            List<Vm> early = namesLate ? List.of() : addMembers(name, more);
            return begin(201, body, () -> {
                List<Vm> added = namesLate ? addMembers(name, more) : early;
                String error =
                        added.stream().map(this::allocate).reduce("", (one, other) -> one.isEmpty() ? other : one);
                setErrors.put(name, error);
                body.withObject("/properties").put("provisioningState", error.isEmpty() ? "Succeeded" : "Failed");
                return error;
            });
        });
    }

    Response viewOfSet(String name) {
        String error = setErrors.getOrDefault(name, "");
        String code = error.isEmpty() ? "ProvisioningState/succeeded" : "ProvisioningState/failed/" + error;
        return Response.of(200, Map.of("statuses", List.of(Map.of("code", code, "message", words(error)))));
    }

    Response deleteMembers(String set, JsonNode body) {
        List<String> names = body.path("instanceIds")
                .valueStream()
                .map(id -> set + "_" + id.asString())
                .toList();
        if (!vms.keySet().containsAll(names)) {
            return Response.error(400, "InvalidParameter", "The provided instanceId is not an active instanceId.");
        }
        ObjectNode properties = sets.get(set).withObject("/properties").put("provisioningState", "Updating");
        return delete(names.stream().map(vms::get).toList(), () -> properties.put("provisioningState", "Succeeded"));
    }

    Response deleteSet(String name) {
        sets.get(name).withObject("/properties").put("provisioningState", "Deleting");
        return delete(members(name), () -> sets.remove(name));
    }

    /** Also what an eviction does. */
    void remove(Vm vm) {
        if (vms.remove(vm.name) == null) {
            return;
        }
        onDelete.accept(vm);
        if (vm.inSet()) {
            ObjectNode sku =
                    sets.get(vm.name.substring(0, vm.name.indexOf('_'))).withObject("/sku");
            sku.put("capacity", sku.path("capacity").asInt() - 1);
        }
        Map.of(" disk", "/storageProfile/osDisk", " nic", "/networkProfile/networkInterfaceConfigurations/0/properties")
                .forEach((part, path) -> {
                    if (Vm.profile(vm.body)
                            .at(path + "/deleteOption")
                            .asString("")
                            .equals("Delete")) {
                        parts.remove(vm.name + part);
                    }
                });
    }

    private Response delete(List<Vm> doomed, Runnable after) {
        doomed.forEach(vm -> vm.provisioning = "Deleting");
        return begin(202, Map.of(), () -> {
            doomed.forEach(this::remove);
            after.run();
            return "";
        });
    }

    /** Azure promises nothing of the numbers, so these fill the gaps. */
    private List<Vm> addMembers(String set, int count) {
        return IntStream.iterate(0, number -> number + 1)
                .mapToObj(number -> set + "_" + number)
                .filter(name -> !vms.containsKey(name))
                .limit(Math.max(0, count))
                .map(name -> add(name, sets.get(set)))
                .toList();
    }

    private Vm add(String name, JsonNode body) {
        var vm = new Vm(name, prefix + "virtualMachines/" + name, body);
        vms.put(name, vm);
        return vm;
    }

    /** Gives the code of its failure, if any. */
    private String allocate(Vm vm) {
        if (!vm.provisioning.equals("Creating")) {
            return "";
        }
        String size = Vm.size(vm.body);
        if (stock.getOrDefault(size, 1) > 0) {
            stock.computeIfPresent(size, (_, left) -> left - 1);
            vm.provisioning = "Succeeded";
            vm.power = "running";
            onBoot.accept(vm);
            return "";
        }
        String code = vm.body.has("zones") ? "ZonalAllocationFailed" : "AllocationFailed";
        vm.provisioning = "Failed";
        vm.error = explainsFailures ? code : "";
        if (!keepsFailures) {
            remove(vm);
        }
        return code;
    }

    Response begin(int status, Object body, Supplier<String> work) {
        int number = operations.size();
        operations.add(Map.of("status", "InProgress"));
        pending.add(() -> {
            String code = work.get();
            operations.set(
                    number,
                    code.isEmpty()
                            ? Map.of("status", "Succeeded")
                            : Map.of("status", "Failed", "error", Map.of("code", code, "message", words(code))));
        });
        return Response.of(status, body)
                .with(
                        "Azure-AsyncOperation",
                        FakeAzure.SUBSCRIPTION + "locations/japaneast/operations/" + number
                                + "?api-version=2025-04-01");
    }

    private Response withinQuota(JsonNode body, int count, Supplier<Response> action) {
        int needed = count * Catalogue.cores(Vm.size(body));
        for (String quota : Vm.quotas(body)) {
            if (limits.containsKey(quota) && used(quota) + needed > limits.get(quota)) {
                return Response.error(
                        409,
                        "OperationNotAllowed",
                        "It results in exceeding approved %s Cores quota.".formatted(quota));
            }
        }
        return action.get();
    }

    private int used(String quota) {
        return vms.values().stream()
                .filter(vm -> Vm.quotas(vm.body).contains(quota))
                .mapToInt(vm -> Catalogue.cores(Vm.size(vm.body)))
                .sum();
    }
}
