package io.muster.core.api;

import io.muster.core.node.NodeSpec;
import io.muster.core.node.Partition;
import java.util.List;

/** A cluster's configuration: nodes in host-list order, partitions in the order declared. */
public record Layout(Settings settings, List<NodeSpec> nodes, List<Partition> partitions) {}
