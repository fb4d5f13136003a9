package io.muster.cloud.azure;

import io.muster.core.cloud.Choice;
import io.muster.core.cloud.Failure;
import io.muster.core.cloud.MachineType;
import io.muster.core.cloud.Market;
import io.muster.core.cloud.Price;
import io.muster.core.node.NodeSpec;
import io.muster.core.value.MemorySize;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A VM size in one region, as the SKU list has it. */
record Size(JsonNode sku) {
    /** The list counts GPUs but does not name them. Newer sizes do; for older ones the series tells. */
    private static final Pattern NAMED_GPU = Pattern.compile("_([A-Z]+\\d+[A-Z]*)_");

    private static final Map<String, String> GPU_OF_SERIES =
            Map.of("Standard_NC\\d+r?s_v3", "v100", "Standard_ND40rs_v2", "v100", "Standard_ND96asr_v4", "a100");

    String name() {
        return sku.path("name").asString("");
    }

    /** The name of its quota. */
    String family() {
        return sku.path("family").asString("");
    }

    /** What counts against a quota; a constrained size runs on fewer. */
    int cores() {
        return Integer.parseInt(capability("vCPUs", "1"));
    }

    int gpus() {
        return Integer.parseInt(capability("GPUs", "0"));
    }

    String usualDisk() {
        return has("PremiumIO") ? "Premium_LRS" : "StandardSSD_LRS";
    }

    boolean has(String capability) {
        return Boolean.parseBoolean(capability(capability, ""));
    }

    String capability(String name, String otherwise) {
        return sku.path("capabilities")
                .valueStream()
                .filter(each -> each.path("name").asString("").equals(name))
                .map(each -> each.path("value").asString(otherwise))
                .findFirst()
                .orElse(otherwise);
    }

    MachineType described(String name, @Nullable Price onDemand, @Nullable Price spot) {
        return new MachineType(
                name,
                Integer.parseInt(capability("vCPUsAvailable", String.valueOf(cores()))),
                Integer.parseInt(capability("vCPUsPerCore", "1")),
                new MemorySize((long) (Double.parseDouble(capability("MemoryGB", "0")) * 1024)),
                gpus() == 0 ? null : new NodeSpec.Gpus(gpuModel(), gpus(), false),
                onDemand,
                spot);
    }

    /** Why asking would be in vain. Another choice may still do, so it counts as lack of capacity. */
    Optional<Failure> bars(Choice choice) {
        if (choice.market() == Market.SPOT
                && capability("LowPriorityCapable", "").equalsIgnoreCase("false")) {
            return Optional.of(unavailable("SkuNotAvailable", "as spot"));
        }
        if (!choice.zone().isEmpty() && !inZone(sku.path("locationInfo").path(0), choice.zone())) {
            return Optional.of(unavailable("SkuNotAvailable", "in zone " + choice.zone()));
        }
        for (JsonNode restriction : sku.path("restrictions")) {
            boolean everywhere = restriction.path("type").asString("").equalsIgnoreCase("Location");
            if (everywhere || inZone(restriction.path("restrictionInfo"), choice.zone())) {
                return Optional.of(unavailable(
                        restriction.path("reasonCode").asString("SkuNotAvailable"),
                        "to this subscription in " + (everywhere ? "this region" : "zone " + choice.zone())));
            }
        }
        return Optional.empty();
    }

    private Failure unavailable(String code, String how) {
        return new Failure(Failure.Kind.CAPACITY, code, "Azure does not offer %s %s.".formatted(name(), how));
    }

    private static boolean inZone(JsonNode place, String zone) {
        return place.path("zones")
                .valueStream()
                .anyMatch(each -> each.asString("").equals(zone));
    }

    private String gpuModel() {
        Matcher named = NAMED_GPU.matcher(name().replaceFirst("^Standard_", ""));
        if (named.find()) {
            return named.group(1).toLowerCase(Locale.ROOT);
        }
        return GPU_OF_SERIES.entrySet().stream()
                .filter(series -> name().matches(series.getKey()))
                .map(Map.Entry::getValue)
                .findAny()
                .orElse("gpu");
    }
}
