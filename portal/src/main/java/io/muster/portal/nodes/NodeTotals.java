package io.muster.portal.nodes;

import io.muster.core.api.NodeView;
import io.muster.core.gpu.GpusView;
import java.util.List;

/** What some nodes have, and how much of it jobs hold. */
public record NodeTotals(
        int count, long out, long cpus, long usedCpus, long gpus, long usedGpus, boolean simulatedGpus) {
    public static NodeTotals of(List<NodeView> nodes) {
        return new NodeTotals(
                nodes.size(),
                nodes.stream().filter(node -> NodeCondition.of(node).out()).count(),
                nodes.stream().mapToLong(node -> node.spec().cpus()).sum(),
                nodes.stream().mapToLong(node -> node.used().cpus()).sum(),
                nodes.stream().mapToLong(node -> node.spec().gpuCount()).sum(),
                nodes.stream().mapToLong(node -> node.used().gpus().size()).sum(),
                nodes.stream()
                        .anyMatch(node ->
                                node.spec().gpus() != null && node.spec().gpus().simulated()));
    }

    public static long quarantined(List<GpusView> gpus) {
        return gpus.stream()
                .flatMap(view -> view.gpus().stream())
                .filter(gpu -> gpu.known().quarantine() != null)
                .count();
    }
}
