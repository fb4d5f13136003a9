package io.muster.app.azure;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The fake's sizes and prices. The figures are made up. */
final class Catalogue {
    static final String REGION = "japaneast";

    static final List<JsonNode> SKUS = List.of(
            Response.json(Map.of("resourceType", "disks", "name", "Standard_LRS")),
            size(
                    "Standard_F1s",
                    "standardFSFamily",
                    List.of(),
                    "vCPUs=1 MemoryGB=1 PremiumIO=True HyperVGenerations=V1"),
            size(
                    "Standard_F4s_v2",
                    "standardFSv2Family",
                    List.of(),
                    "vCPUs=4 vCPUsPerCore=2 MemoryGB=8 PremiumIO=True AcceleratedNetworkingEnabled=True HyperVGenerations=V1,V2"),
            size(
                    "Standard_D4s_v5",
                    "standardDSv5Family",
                    List.of(),
                    "vCPUs=4 vCPUsPerCore=2 MemoryGB=16 PremiumIO=True"),
            size("Standard_HB120rs_v3", "standardHBv3Family", List.of(), "vCPUs=120 MemoryGB=448 RdmaEnabled=True"),
            size(
                    "Standard_D2p_v5",
                    "standardDPv5Family",
                    List.of(),
                    "vCPUs=2 MemoryGB=3.5 CpuArchitectureType=Arm64 LowPriorityCapable=False"),
            size(
                    "Standard_NC24ads_A100_v4",
                    "StandardNCADSA100v4Family",
                    List.of(restriction("Zone")),
                    "vCPUs=24 MemoryGB=220 GPUs=1"),
            size(
                    "Standard_ND96asr_v4",
                    "Standard NDASv4_A100 Family",
                    List.of(restriction("Location")),
                    "vCPUs=96 MemoryGB=900 GPUs=8 RdmaEnabled=True"),
            size(
                    "Standard_HB120-16rs_v3",
                    "standardHBv3Family",
                    List.of(),
                    "vCPUs=120 vCPUsAvailable=16 MemoryGB=448 RdmaEnabled=True"));

    private Catalogue() {}

    static JsonNode sku(String name) {
        return SKUS.stream()
                .filter(sku -> sku.path("name").asString().equals(name))
                .findFirst()
                .orElseThrow();
    }

    static int cores(String name) {
        return Integer.parseInt(sku(name).at("/capabilities/0/value").asString());
    }

    /** Linux's two come first, so that a careless reader would end with another's. */
    static List<JsonNode> prices(String filter) {
        if (!filter.contains("armSkuName eq 'Standard_F4s_v2'")
                || !filter.contains("armRegionName eq '" + REGION + "'")) {
            return List.of();
        }
        return List.of(
                price("F4s v2", "Virtual Machines FSv2 Series", 0.214),
                price("F4s v2 Spot", "Virtual Machines FSv2 Series", 0.031415),
                price("F4s v2 Low Priority", "Virtual Machines FSv2 Series", 0.043),
                price("F4s v2", "Virtual Machines FSv2 Series Windows", 0.398),
                price("F4s v2 Spot", "Virtual Machines FSv2 Series Windows", 0.07),
                price("F4s v2", "FSv2 Series Cloud Services", 0.4));
    }

    private static JsonNode price(String sku, String product, double price) {
        return Response.json(
                Map.of("skuName", sku, "productName", product, "retailPrice", price, "unitOfMeasure", "1 Hour"));
    }

    private static Object restriction(String type) {
        return Map.of(
                "type",
                type,
                "reasonCode",
                "NotAvailableForSubscription",
                "restrictionInfo",
                Map.of("zones", List.of("2")));
    }

    private static JsonNode size(String name, String family, List<Object> restrictions, String capabilities) {
        return Response.json(Map.of(
                "resourceType",
                "virtualMachines",
                "name",
                name,
                "family",
                family,
                "locationInfo",
                List.of(Map.of("location", REGION, "zones", List.of("1", "2"))),
                "restrictions",
                restrictions,
                "capabilities",
                Stream.of(capabilities.split(" "))
                        .map(pair -> pair.split("="))
                        .map(pair -> Map.of("name", pair[0], "value", pair[1]))
                        .toList()));
    }
}
