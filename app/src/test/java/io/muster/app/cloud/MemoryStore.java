package io.muster.app.cloud;

import io.muster.controller.store.Store;
import io.muster.core.cloud.Cloud;
import io.muster.core.cloud.CloudChange;
import io.muster.core.cloud.Fitting;
import io.muster.core.cloud.GroupStatus;
import io.muster.core.cloud.Machine;
import io.muster.core.job.Job;
import io.muster.core.job.JobId;
import io.muster.core.job.Payload;
import io.muster.core.node.Node;
import io.muster.core.node.NodeStatus;
import io.muster.core.rules.Change;
import io.muster.core.state.ClusterState;
import io.muster.core.state.Site;
import io.muster.core.value.Bytes;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The rows that scaling depends on, kept in memory: a thousand simulations cannot each migrate and sync a database. */
final class MemoryStore implements InvocationHandler {
    private final Map<JobId, Job> jobs = new TreeMap<>();
    private final Map<String, NodeStatus> statuses = new TreeMap<>();
    private final Map<Long, Machine> machines = new TreeMap<>();
    private final Map<String, GroupStatus> groups = new TreeMap<>();

    Store open() {
        return (Store) Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {Store.class}, this);
    }

    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) {
        return switch (method.getName()) {
            case "load" -> load((Site) arguments[0], (Instant) arguments[1]);
            case "commit" -> {
                ((List<?>) arguments[1]).forEach(this::write);
                yield null;
            }
            case "secret" -> Bytes.ofUtf8("the same thirty-two bytes always");
            case "payload" -> new Payload(Bytes.EMPTY, Bytes.EMPTY, Bytes.EMPTY);
            case "nextAnnouncement" -> Optional.empty();
            case "declaredAccounts", "sessions" -> List.of();
            case "listings" ->
                Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {method.getReturnType()}, this);
            case "close" -> null;
            default -> throw new UnsupportedOperationException(method.getName());
        };
    }

    private void write(Object change) {
        switch (change) {
            case Change.OfPastJob(var job) -> jobs.put(job.id(), job);
            case Change.OfJob(var job) -> jobs.put(job.id(), job);
            case Change.OfNode(var node, var status) -> statuses.put(node, status);
            case Change.NodeForgotten(var node) -> statuses.remove(node);
            case Change.OfCloud(CloudChange.OfMachine(var machine)) -> machines.put(machine.id(), machine);
            case Change.OfCloud(CloudChange.OfGroup(var status)) -> groups.put(status.name(), status);
            default -> {}
        }
    }

    private ClusterState load(Site site, Instant now) {
        Cloud cloud = Cloud.empty(now);
        for (Machine machine : machines.values()) {
            cloud = cloud.with(machine);
        }
        for (GroupStatus status : groups.values()) {
            cloud = cloud.with(status);
        }
        ClusterState state = ClusterState.empty(site.with(site.declared(), Fitting.of(site.declared(), cloud)), now)
                .with(cloud);
        for (Node node : state.nodes().values()) {
            state = state.put(node.withStatus(statuses.getOrDefault(node.name(), node.status())));
        }
        for (Job job : jobs.values()) {
            state = state.put(job);
        }
        return state;
    }
}
