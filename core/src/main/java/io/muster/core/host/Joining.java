package io.muster.core.host;

import io.muster.core.resource.Counts;
import io.muster.core.value.MemorySize;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What {@code cluster.yaml} says about other hosts.
 *
 * @param listen the IP address that the controller and its local nodes listen on
 * @param address the one that tokens tell hosts to dial; null to find out
 * @param traits by name, of nodes that have joined or are expected to
 * @param partitionsOfAll those that have every node, whenever it joins
 */
@RecordBuilder
public record Joining(
        String listen,
        @Nullable String address,
        Duration certificateLifetime,
        Map<String, Traits> traits,
        Set<String> partitionsOfAll)
        implements JoiningBuilder.With {

    public static final Joining DEFAULT = new Joining("127.0.0.1", null, Duration.ofDays(7), Map.of(), Set.of());

    /** Whether text is a host name or an IP address, with no port. */
    public static boolean isAddress(String text) {
        return text.matches("[\\w.-]{1,253}|\\p{XDigit}*:\\p{XDigit}*:[\\p{XDigit}:.]*");
    }

    /** What a node cannot detect about itself, and the memory that it is expected to detect. */
    public record Traits(
            List<String> features,
            int weight,
            Counts gres,
            @Nullable MemorySize memory) {
        public static final Traits NONE = new Traits(List.of(), 1, Counts.NONE, null);
    }
}
