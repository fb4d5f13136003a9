package io.muster.config.slurm;

import io.muster.config.importing.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One node of {@code slurm.conf}, with what later lines and {@code gres.conf} add to it. */
final class Node {
    /** Where its jobs run. */
    enum Kind {
        HOST,
        THIS_MACHINE,
        CLOUD
    }

    /**
     * What its line says.
     *
     * @param keys those of an entry of {@code nodes}
     */
    record Declaration(Place place, Kind kind, Map<String, Object> keys, Optional<NodeShape.Gpus> gpus) {}

    final Declaration declared;
    final List<String> gpuFiles = new ArrayList<>();
    String gpuType;
    boolean detectsGpus;
    boolean kept;

    /** The longest that any of its partitions gives, in seconds; negative if none does. */
    long idleTimeout = -1;

    long bootTimeout = -1;

    Node(Declaration declared) {
        this.declared = declared;
        gpuType = declared.gpus().map(NodeShape.Gpus::type).orElse("");
    }

    boolean hasFeature(String feature) {
        return declared.keys().get("features") instanceof List<?> features && features.contains(feature);
    }

    boolean hasResource(String name) {
        return name.equalsIgnoreCase("gpu")
                ? declared.gpus().isPresent()
                : declared.keys().get("gres") instanceof Map<?, ?> gres && gres.containsKey(name);
    }
}
