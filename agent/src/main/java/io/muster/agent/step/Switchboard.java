package io.muster.agent.step;

import io.muster.agent.Tenancy;
import io.muster.agent.task.Tasks;
import io.muster.core.job.JobId;
import io.muster.core.node.Endpoint;
import io.muster.protocol.PeerReply;
import io.muster.protocol.PeerRequest;
import io.muster.protocol.TunnelService;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The nodes of one agent. Calls to them stay in the process, and the rest go out. */
final class Switchboard implements Network, Network.Answerer {
    private final Map<String, StepNode> nodes = new LinkedHashMap<>();
    private final Loop loop;
    private final Network outside;
    private final Addresses addresses;
    private final Function<Tenancy, Tasks> tasks;

    Switchboard(Loop loop, Network outside, Addresses addresses, Function<Tenancy, Tasks> tasks) {
        this.loop = loop;
        this.outside = outside;
        this.addresses = addresses;
        this.tasks = tasks;
    }

    /** One of this agent's nodes, from now on if it was not before. */
    StepNode node(String name) {
        return nodes.computeIfAbsent(name, _ -> new StepNode(name, loop, this, addresses, tasks));
    }

    /** The latest attempt of a job that any node here has. */
    Optional<Room> roomOf(JobId job) {
        return nodes.values().stream()
                .flatMap(node -> node.roomOf(job).stream())
                .max(Comparator.comparingInt((Room room) -> room.attempt().number())
                        .thenComparing(Room::ending));
    }

    Optional<TunnelServer.Target> session(TunnelService.Open open) {
        return Optional.ofNullable(nodes.get(open.node()))
                .flatMap(node -> node.roomOf(open.attempt().job()))
                .flatMap(room -> room.session(open.seal()));
    }

    @Override
    public Line<PeerRequest> dial(Endpoint endpoint, PeerRequest.Open open, Dialler dialler) {
        StepNode node = nodes.get(open.node());
        return node != null && node.isAt(endpoint)
                ? LocalCall.dial(loop, this, open, dialler)
                : outside.dial(endpoint, open, dialler);
    }

    @Override
    public Callee answer(PeerRequest.Open open, Line<PeerReply> line) {
        StepNode node = nodes.get(open.node());
        if (node == null) {
            // An agent listens a moment before it has taken up its nodes.
            line.close();
            return Callee.DEAF;
        }
        return node.answer(open, line);
    }

    /** Lets go of every job, and leaves its tasks running. */
    void close() {
        nodes.values().forEach(StepNode::close);
    }
}
