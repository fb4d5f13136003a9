package io.muster.core.job;

import io.muster.core.resource.Allocation;
import io.muster.core.resource.Resources;
import io.muster.core.resource.Selection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** One chunk of a running job on its node. In a job that has no selection, each node's share is a chunk. */
public record Seat(String node, int cpus, long memory, int gpus, int ranks) {
    /** In the order of {@code select}; empty unless the job has been given nodes. */
    public static List<Seat> of(Job job) {
        List<Allocation.Share> shares =
                job.run().map(run -> run.allocation().shares()).orElse(List.of());
        Selection selection = job.spec().resources().selection();
        if (selection == null) {
            return shares.stream().map(Seat::whole).toList();
        }
        var seats = new ArrayList<Seat>();
        for (int at = 0; at < selection.kinds().size(); at++) {
            Selection.Kind kind = selection.kinds().get(at);
            long memory = kind.memory() == null ? 0 : kind.memory().mebibytes();
            for (Allocation.Share share : shares) {
                seats.addAll(Collections.nCopies(
                        share.chunks().get(at),
                        new Seat(share.node(), kind.cpus(), memory, kind.gpus(), kind.ranks())));
            }
        }
        return seats;
    }

    private static Seat whole(Allocation.Share share) {
        Resources held = share.resources();
        return new Seat(share.node(), held.cpus(), held.memory(), held.gpus().size(), share.tasks());
    }
}
