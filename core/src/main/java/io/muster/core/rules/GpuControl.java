package io.muster.core.rules;

import static io.muster.core.rules.Refusals.refuse;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.muster.core.api.ErrorCode;
import io.muster.core.api.Refusal;
import io.muster.core.api.Reply;
import io.muster.core.gpu.GpuChange;
import io.muster.core.gpu.GpuEvent;
import io.muster.core.gpu.GpuOrder;
import io.muster.core.gpu.GpuRequest;
import io.muster.core.gpu.GpuTask;
import io.muster.core.gpu.Injection;
import io.muster.core.gpu.KnownGpu;
import io.muster.core.gpu.NodeGpus;
import io.muster.core.gpu.Quarantine;
import io.muster.core.gpu.Quarantine.Remedy;
import io.muster.core.user.Caller;
import io.muster.core.value.IndexSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** An administrator's requests about GPUs. */
public final class GpuControl {
    private static final String SEE_LIST = "See how they stand with: muster gpu list";

    private GpuControl() {}

    /** Does it to all the GPUs named, or to none. */
    public static Reply apply(Transaction tx, Caller caller, GpuRequest request) {
        return tx.attempt(() -> tx.state().administeredBy(caller)
                        ? apply(tx, request)
                        : Refusals.administratorsOnly("check, release or inject faults into GPUs"))
                .<Reply>map(Reply.Refused::new)
                .orElse(Reply.Done.OK);
    }

    private static Optional<Refusal> apply(Transaction tx, GpuRequest request) {
        var uuids = new ArrayList<String>();
        for (String node : request.nodes()) {
            if (!tx.state().nodes().containsKey(node)) {
                return Refusals.unknownNode(node);
            }
            List<KnownGpu> gpus = GpuLedger.bay(tx, node).gpus();
            IndexSet known = IndexSet.of(gpus.stream().mapToInt(KnownGpu::index));
            IndexSet wanted = requireNonNullElse(request.indexes(), known);
            if (known.isEmpty()
                    && tx.state().site().declared().groups().stream()
                            .anyMatch(group -> group.shape().gpus() != null
                                    && group.nodes().contains(node))) {
                return refuse(
                        ErrorCode.INVALID_GRES,
                        "Node %s has reported no GPUs.".formatted(node),
                        "If it has no machine, first start one: srun -w %s true".formatted(node));
            }
            if (known.isEmpty() || !known.containsAll(wanted)) {
                return refuse(
                        ErrorCode.INVALID_GRES,
                        known.isEmpty()
                                ? "Node %s has reported no GPUs.".formatted(node)
                                : "Node %s has no GPU %s; it has %s.".formatted(node, wanted.minus(known), known),
                        SEE_LIST);
            }
            gpus.stream().filter(gpu -> wanted.contains(gpu.index())).forEach(gpu -> uuids.add(gpu.uuid()));
        }
        return switch (request.action()) {
            case GpuRequest.Check _ -> {
                uuids.forEach(uuid -> check(tx, GpuLedger.current(tx, uuid)));
                yield Optional.empty();
            }
            case GpuRequest.Release _ -> release(tx, uuids);
            case GpuRequest.Inject(var fault) ->
                uuids.stream()
                        .map(uuid -> inject(tx, GpuLedger.current(tx, uuid), fault))
                        .flatMap(Optional::stream)
                        .findFirst();
        };
    }

    /** A GPU that must be replaced is checked, but stays out whatever the outcome. */
    private static void check(Transaction tx, KnownGpu gpu) {
        Quarantine quarantine = gpu.quarantine();
        GpuLedger.note(tx, gpu, GpuEvent.Kind.ASKED, "a check was asked for");
        if (quarantine == null || gpu.awaits(Remedy.REPLACE)) {
            GpuLedger.put(tx, gpu.withWanted(KnownGpu.Wanted.FIRST));
            return;
        }
        NodeGpus.Work work =
                GpuLedger.bay(tx, requireNonNull(gpu.node())).state().work();
        // Whatever is being done to it ends in a retest anyway.
        if (work == null || !work.task().gpus().contains(gpu.uuid())) {
            boolean byHand = !quarantine.automatic(GpuLedger.settings(tx), gpu.gpu());
            Remedy done = byHand && gpu.awaits(Remedy.RESET) ? Remedy.RESET : Remedy.RETEST;
            GpuLedger.put(tx, gpu.withQuarantine(quarantine.afterRepair(done, tx.now())));
        }
    }

    private static Optional<Refusal> release(Transaction tx, List<String> uuids) {
        List<KnownGpu> out = uuids.stream()
                .map(uuid -> GpuLedger.current(tx, uuid))
                .filter(gpu -> gpu.withheld() || gpu.spared() != null)
                .toList();
        if (out.isEmpty()) {
            return refuse(ErrorCode.INVALID_NODE_STATE, "No GPU that you name is in quarantine.", SEE_LIST);
        }
        for (KnownGpu gpu : out) {
            NodeGpus.Work work =
                    GpuLedger.bay(tx, requireNonNull(gpu.node())).state().work();
            if (gpu.missing()) {
                return refuse(
                        ErrorCode.INVALID_NODE_STATE,
                        "Node %s cannot find GPU %d.".formatted(gpu.node(), gpu.index()),
                        "Reboot the node, or replace the GPU.");
            }
            if (work != null
                    && work.task().kind() != GpuTask.Kind.CHECK
                    && work.task().gpus().contains(gpu.uuid())) {
                return refuse(
                        ErrorCode.INVALID_NODE_STATE,
                        "GPU %d of node %s is being repaired.".formatted(gpu.index(), gpu.node()),
                        "Try again when that is over.");
            }
            // First all, or one that was spared would take the room that another has just left.
            GpuLedger.put(tx, gpu.withSpared(null).withOffences(List.of()));
        }
        for (KnownGpu gpu : out) {
            GpuWork.dropCheckOf(tx, gpu);
            GpuLife.giveBack(tx, GpuLedger.current(tx, gpu.uuid()), "it was released");
        }
        return Optional.empty();
    }

    private static Optional<Refusal> inject(Transaction tx, KnownGpu gpu, Injection fault) {
        String node = requireNonNull(gpu.node());
        if (!gpu.gpu().simulated()) {
            return refuse(
                    ErrorCode.DISABLED,
                    "GPU %d of node %s is real, and faults can be injected only into simulated GPUs."
                            .formatted(gpu.index(), node),
                    "Try it on a local node whose GPUs have 'simulated: true'.");
        }
        if (!requireNonNull(tx.state().nodes().get(node)).responding()) {
            return refuse(
                    ErrorCode.INVALID_NODE_STATE,
                    "Node %s is not responding.".formatted(node),
                    "Start its agent with: muster up --detach");
        }
        GpuLedger.note(tx, gpu, GpuEvent.Kind.INJECTED, fault.words());
        tx.put(new GpuChange.Injected(node, new GpuOrder.Inject(gpu.uuid(), fault)));
        return Optional.empty();
    }
}
