package io.muster.app.azure;

import static io.muster.app.Orders.SCRIPT;
import static io.muster.app.Orders.assertFailure;
import static io.muster.app.Orders.ids;
import static io.muster.app.Orders.order;
import static io.muster.core.cloud.Failure.Kind.CAPACITY;
import static io.muster.core.cloud.Failure.Kind.QUOTA;
import static io.muster.core.cloud.Failure.Kind.TRANSIENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.muster.core.cloud.Failure;
import io.muster.core.cloud.Group;
import io.muster.core.cloud.Instance;
import io.muster.core.cloud.Instance.State;
import io.muster.core.cloud.LaunchOrder;
import io.muster.core.cloud.Launched;
import io.muster.core.cloud.Owner;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class SingleVmsTest extends AzureFixture {
    private static final String PUT = "PUT G/virtualMachines/.*";

    private final Group plain = group(F4, "");

    @Test
    void vmsComeAndGoAndLeaveNoDiskOrNic() {
        Launched launched = provider.launch(order(plain, "t", 7, 7));

        assertThat(launched.failure()).isNull();
        assertThat(listed())
                .hasSize(7)
                .allMatch(vm -> vm.state() == State.STARTING && vm.token().equals("t"));
        settle();
        assertThat(listed())
                .hasSize(7)
                .allMatch(vm -> vm.state() == State.RUNNING && vm.type().equals("Standard_F4s_v2"));

        assertThat(provider.terminate(ids(launched.instances()))).isEmpty();
        assertThat(listed()).hasSize(7).allMatch(vm -> vm.state() == State.ENDING);
        settle();
        assertThat(listed()).hasSize(7).allMatch(vm -> vm.state() == State.GONE);
        assertThat(listed()).isEmpty();
        assertThat(azure.resources()).isEmpty();
        assertThat(provider.terminate(ids(launched.instances()))).isEmpty();
    }

    @Test
    void aVmIsMadeAsItsGroupSays() {
        String key = azure.add("Microsoft.Compute/diskEncryptionSets/k");
        String identity = azure.add("Microsoft.ManagedIdentity/userAssignedIdentities/i");
        provider.launch(order(
                group(
                        F4
                                + ", zones: [2], markets: [spot], rootVolume: {size: 100G, type: StandardSSD_LRS}, tags: {team: 'R&D \"é\"'}",
                        "image: 'a:b:c:1.2', sshKey: ssh-rsa AAAAB3 me, maxSpotPrice: 0.05, encryptionAtHost: true, diskEncryptionSet: %s, identity: %s"
                                .formatted(key, identity)),
                "t",
                1,
                1));

        Vm vm = azure.compute.vms.get("muster-t-0");
        JsonNode profile = vm.body.path("properties");
        JsonNode nic = profile.at("/networkProfile/networkInterfaceConfigurations/0");
        assertThat(vm.customData()).isEqualTo(SCRIPT);
        assertThat(vm.body.at("/tags/team").asString()).isEqualTo("R&D \"é\"");
        assertThat(nic.path("tags")).isEqualTo(vm.body.path("tags"));
        assertThat(nic.toString())
                .contains(
                        "/resourceGroups/hpc/providers/Microsoft.Network/virtualNetworks/net/subnets/nodes",
                        "\"enableAcceleratedNetworking\":true");
        assertThat(vm.body.at("/identity/userAssignedIdentities").has(identity)).isTrue();
        assertThat(vm.body.at("/zones/0").asString()).isEqualTo("2");
        Map.of(
                        "/priority", "Spot",
                        "/evictionPolicy", "Delete",
                        "/billingProfile/maxPrice", "0.05",
                        "/storageProfile/osDisk/diskSizeGB", "100",
                        "/storageProfile/osDisk/managedDisk/storageAccountType", "StandardSSD_LRS",
                        "/storageProfile/osDisk/managedDisk/diskEncryptionSet/id", key,
                        "/storageProfile/imageReference/version", "1.2",
                        "/securityProfile/encryptionAtHost", "true",
                        "/osProfile/linuxConfiguration/ssh/publicKeys/0/keyData", "ssh-rsa AAAAB3 me")
                .forEach((path, value) ->
                        assertThat(profile.at(path).asString()).as(path).isEqualTo(value));
    }

    @ParameterizedTest
    @CsvSource({
        "Standard_F4s_v2, ubuntu-24_04-lts server Premium_LRS",
        "Standard_F1s, ubuntu-24_04-lts server-gen1 Premium_LRS",
        "Standard_D2p_v5, ubuntu-24_04-lts server-arm64 StandardSSD_LRS",
        "Standard_NC24ads_A100_v4, ubuntu-hpc 2404 StandardSSD_LRS"
    })
    void theImageAndTheDiskSuitTheSize(String size, String expected) {
        provider.launch(order(group("types: " + size, ""), "t", 1, 1));

        JsonNode storage = azure.compute.vms.get("muster-t-0").body.at("/properties/storageProfile");
        assertThat(Stream.of("/imageReference/offer", "/imageReference/sku", "/osDisk/managedDisk/storageAccountType")
                        .map(path -> storage.at(path).asString()))
                .containsExactly(expected.split(" "));
    }

    @Test
    void anotherClusterOfTheSameNameIsNeverListed() {
        var twin = new Owner("lab", "ffffffffffff");
        provider(twin, FakeAzure.PRINCIPAL)
                .launch(order(twin, plain, plain.choices().getFirst(), "theirs", 4, 4));
        provider.launch(order(plain, "ours", 1, 1));

        assertThat(ids(listed())).containsExactly("muster-ours-0");
    }

    @Test
    void anOrderThatComesAgainMakesNothingNewEvenIfItFillsTheQuota() {
        azure.change(state -> state.limits.put("cores", 12));
        azure.loseReplyTo("PUT G/virtualMachines/muster-t-2.*");
        LaunchOrder order = order(plain, "t", 3, 3);
        assertFailure(provider.launch(order).failure(), TRANSIENT, "No answer");

        restart();
        Launched again = provider.launch(order);

        assertThat(again.failure()).isNull();
        assertThat(ids(again.instances())).hasSize(3).containsExactlyElementsOf(azure.compute.vms.keySet());
    }

    @ParameterizedTest
    @CsvSource({"on-demand, cores", "on-demand, standardFSv2Family", "spot, lowPriorityCores"})
    void quotasAreReadBeforeAsking(String market, String quota) {
        azure.change(state -> state.limits.put(quota, 10));
        Group group = group(F4 + ", markets: " + market, "");

        assertFailure(provider.launch(order(group, "all", 3, 3)).failure(), QUOTA, quota, "0 of 10 are in use");
        assertThat(azure.count(PUT)).isZero();

        Launched some = provider.launch(order(group, "some", 1, 3));
        assertThat(some.instances()).hasSize(2);
        assertFailure(some.failure(), QUOTA, quota);
        assertThat(azure.count(PUT)).isEqualTo(2);
    }

    @Test
    void spotIgnoresTheOtherQuotas() {
        azure.change(state -> state.limits.putAll(Map.of("cores", 0, "standardFSv2Family", 0)));

        assertThat(provider.launch(order(group(F4 + ", markets: spot", ""), "t", 2, 2))
                        .instances())
                .hasSize(2);
    }

    @Test
    void anOrderThatComesAgainTakesNothingBackSinceItsVmsMayBeBusy() {
        LaunchOrder order = order(plain, "t", 2, 2);
        provider.launch(order);
        azure.refuse("PUT G/virtualMachines/muster-t-1.*", Response.error(409, "SkuNotAvailable", "No more."));

        Launched again = provider.launch(order.withBegun(true));
        settle();

        assertFailure(again.failure(), CAPACITY, "SkuNotAvailable");
        assertThat(azure.compute.vms).hasSize(2);
    }

    @Test
    void aLaunchThatFallsShortOfItsLeastIsTakenBack() {
        azure.refuse("PUT G/virtualMachines/muster-t-3.*", Response.error(409, "SkuNotAvailable", "No more."));

        Launched launched = provider.launch(order(plain, "t", 4, 4));
        settle();

        assertThat(launched.instances()).isEmpty();
        assertFailure(launched.failure(), CAPACITY, "SkuNotAvailable: No more.");
        assertThat(azure.resources()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "409, SkuNotAvailable, Try another size, CAPACITY",
        "409, OverconstrainedZonalAllocationRequest, Too strict, CAPACITY",
        "409, OperationNotAllowed, exceeding approved standardFSv2Family Cores quota, QUOTA",
        "409, OperationNotAllowed, exceeding approved Total Regional Cores quota, QUOTA",
        "409, OperationNotAllowed, exceeding approved LowPriorityCores quota, QUOTA",
        "409, OperationNotAllowed, The disk is smaller than the image, FATAL",
        "429, OperationNotAllowed, Too many requests, TRANSIENT",
        "503, ServiceUnavailable, Later, TRANSIENT",
        "403, AuthorizationFailed, Not yours, FATAL",
        "400, InvalidParameter, No such image, FATAL",
        "404, ResourceGroupNotFound, No such group, FATAL"
    })
    void aRefusalIsClassedAndCostsOneCall(int status, String code, String message, Failure.Kind kind) {
        azure.refuse(PUT, Response.error(status, code, message));

        assertThat(provider.launch(order(plain, "t", 1, 5)))
                .isEqualTo(Launched.failed(new Failure(kind, code, message)));
        assertThat(azure.count(PUT)).isOne();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            types: Standard_ND96asr_v4                | NotAvailableForSubscription
            types: Standard_NC24ads_A100_v4, zones: 2 | in zone 2
            types: Standard_F4s_v2, zones: 3          | in zone 3
            types: Standard_D2p_v5, markets: spot     | as spot
            """)
    void whatIsNotOnOfferIsNotAskedFor(String keys, String words) {
        assertFailure(provider.launch(order(group(keys, ""), "t", 1, 1)).failure(), CAPACITY, words);
        assertThat(azure.count(PUT)).isZero();
    }

    @Test
    void aVmThatWasNeverAllocatedSaysWhyEvenAfterARestartAndCanBeDeleted() {
        azure.change(state -> state.stock.put("Standard_F4s_v2", 0));
        provider.launch(order(group(F4 + ", zones: 1", ""), "t", 1, 1));
        settle();
        restart();

        Instance vm = listed().getFirst();
        assertThat(vm.state()).isEqualTo(State.FAILED);
        assertFailure(vm.failure(), CAPACITY, "ZonalAllocationFailed", "sufficient capacity");

        provider.terminate(List.of(vm.id()));
        settle();
        assertThat(azure.resources()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"true, FAILED", "false, GONE"})
    void theOperationSaysWhyIfTheVmDoesNot(boolean kept, State expected) {
        azure.change(state -> {
            state.stock.put("Standard_F4s_v2", 0);
            state.explainsFailures = false;
            state.keepsFailures = kept;
        });
        provider.launch(order(plain, "t", 1, 1));
        settle();

        Instance vm = listed().getFirst();

        assertThat(vm.state()).isEqualTo(expected);
        assertFailure(vm.failure(), CAPACITY, "AllocationFailed");
    }

    @Test
    void anOperationIsPolledAtMostEveryFourSeconds() {
        provider.launch(order(plain, "t", 1, 1));
        azure.change(state -> state.vms.clear());

        for (int second = 0; second < 8; second++) {
            assertThat(listed()).extracting(Instance::state).containsExactly(State.STARTING);
            pass(1);
        }

        assertThat(azure.count(".*/operations/.*")).isEqualTo(2);
    }

    @Test
    void aVmThatTheListingLacksIsNotTakenForGone() {
        azure.change(state -> state.listingLags = true);
        provider.launch(order(plain, "t", 1, 1));
        settle();

        assertThat(listed()).extracting(Instance::state).containsExactly(State.RUNNING);
    }

    @Test
    void aStoppedVmIsFailedAndAnEvictedOneGone() {
        provider.launch(order(plain, "t", 3, 3));
        settle();
        azure.change(state -> {
            state.vms.get("muster-t-0").power = "stopped";
            state.remove(state.vms.get("muster-t-2"));
        });

        assertThat(listed()).extracting(Instance::state).containsExactly(State.FAILED, State.RUNNING, State.GONE);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRunningVmIsNotGivenUpBecauseSomeChangeToItFailed(boolean inListing) {
        provider.launch(order(plain, "t", 1, 1));
        settle();
        azure.change(state -> {
            state.vms.get("muster-t-0").provisioning = "Failed";
            state.vms.get("muster-t-0").error = "VMExtensionProvisioningError";
        });
        if (!inListing) {
            azure.refuse("GET S/virtualMachines.*", Response.of(200, Map.of("value", List.of())));
        }

        assertThat(listed()).extracting(Instance::state, Instance::failure).containsExactly(tuple(State.RUNNING, null));
    }

    @Test
    void oneDeletionThatFailsDoesNotHoldUpTheOthers() {
        List<String> ids = ids(provider.launch(order(plain, "t", 3, 3)).instances());
        azure.refuse("DELETE G/virtualMachines/muster-t-0.*", Response.error(500, "InternalExecutionError", "Oops."));

        assertFailure(provider.terminate(ids).orElseThrow(), TRANSIENT, "Oops.");
        settle();

        assertThat(azure.compute.vms).containsOnlyKeys("muster-t-0");
    }

    @Test
    void theSerialConsoleIsRead() {
        assertThat(provider.console("muster-t-0")).isEqualTo("cloud-init: no space left");
    }
}
