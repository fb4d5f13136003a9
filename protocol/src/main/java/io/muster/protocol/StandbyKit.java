package io.muster.protocol;

import io.muster.core.api.StoreAddress;
import io.muster.core.node.NodeSpec;
import io.muster.core.value.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * What a standby needs before it can read the rest from the store. Whoever has it is root on the cluster, so it goes
 * only to a host that joined with a standby's token.
 *
 * @param authorityKey as PEM
 * @param store with its schema named
 * @param machine the first controller's, which the configuration's local nodes take after
 * @param cloudId the one that the cluster was given for its machines' tags, if it was
 */
public record StandbyKit(
        String authorityKey,
        StoreAddress store,
        String password,
        Bytes configuration,
        NodeSpec machine,
        @Nullable String cloudId) {
    @Override
    public String toString() {
        return "StandbyKit";
    }
}
