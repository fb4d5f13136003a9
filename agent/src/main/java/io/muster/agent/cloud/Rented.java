package io.muster.agent.cloud;

import io.muster.core.node.NodeSpec;
import java.time.Duration;

/**
 * What a machine's agent keeps of its boot.
 *
 * @param cloud the word after {@code provider:}
 * @param instance the cloud's name for the machine
 * @param metadata the URL of the cloud's metadata service
 * @param node as it was promised, since a pod sees the whole of its host
 */
public record Rented(String cloud, String instance, String metadata, Duration orphanTimeout, NodeSpec node) {
    public boolean isPod() {
        return cloud.equals("kubernetes");
    }
}
