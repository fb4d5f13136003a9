package io.muster.commands.json;

import io.muster.commands.text.Sizes;
import io.muster.commands.text.Tres;
import io.muster.core.resource.Totals;
import java.util.Map;
import java.util.stream.Stream;

/** Amounts of resources, as the lists that accounting's answers have. */
public final class TresJson {
    /** Slurm's own are numbered from 1, and the first of a site's gets this. */
    private static final int GPU_ID = 1001;

    private TresJson() {}

    /** The name is like {@code cpu} or {@code gres/gpu}. A site's other resources have no lasting id, and get 0. */
    public static Doc of(String tres, long count) {
        int slash = tres.indexOf('/');
        return new Doc()
                .text("type", slash < 0 ? tres : tres.substring(0, slash))
                .text("name", slash < 0 ? "" : tres.substring(slash + 1))
                .put("id", tres.equals("gres/gpu") ? GPU_ID : Tres.TRACKED.indexOf(tres) + 1)
                .put("count", count);
    }

    /** What there is none of is left out. */
    public static Stream<Doc> of(Totals totals, double billing) {
        return Stream.of(
                        Map.entry("cpu", (long) totals.cpus()),
                        Map.entry("mem", totals.memory().mebibytes()),
                        Map.entry("node", (long) totals.nodes()),
                        Map.entry("billing", (long) billing),
                        Map.entry("gres/gpu", (long) totals.gpus()))
                .filter(amount -> amount.getValue() > 0)
                .map(amount -> of(amount.getKey(), amount.getValue()));
    }

    static String line(Totals totals, double billing) {
        return Tres.queueOrder(totals, billing, Sizes::format);
    }
}
