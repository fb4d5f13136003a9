package io.muster.app;

import io.muster.agent.Agent;
import io.muster.commands.shell.Command;
import io.muster.commands.shell.Shell;
import io.muster.core.api.Cluster;
import io.muster.core.api.NodeView;
import io.muster.core.api.UnavailableException;
import io.muster.core.cloud.CloudView;
import io.muster.core.host.Role;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** How far a home's daemons have come, as {@code up} asks them through the stub. */
enum Readiness {
    READY(0),
    /** The stub exits so too, while there is no socket. */
    STARTING(1),
    /** A joined host's agent runs, and cannot reach the controller. */
    ALONE(10),
    REMOVED(11),
    /** The controller does not serve the agent's version. */
    MISMATCHED(20);

    static final String PROBE = "--probe-nodes";

    /** Has the controller warn of each group that would get no machine. */
    static final String GROUPS_PROBE = "--probe-groups";

    private final int status;

    Readiness(int status) {
        this.status = status;
    }

    static Readiness ofStatus(int status) {
        return Stream.of(values())
                .filter(each -> each.status == status)
                .findFirst()
                .orElse(STARTING);
    }

    /** Answers the probe, and leaves everything else to the commands. */
    static Command answering(Supplier<Readiness> now, Command commands) {
        return shell -> {
            List<String> words =
                    shell.name().equals("muster") ? shell.invocation().arguments() : List.of();
            if (words.equals(List.of(GROUPS_PROBE))) {
                warnOfGroups(shell);
                return 0;
            }
            return words.equals(List.of(PROBE)) ? now.get().status : commands.run(shell);
        };
    }

    /** Joined and elastic nodes are not waited for, but jobs are refused until a group's size is known. */
    static Readiness ofController(Cluster cluster) {
        boolean ready = cluster.hosts().getFirst().connected()
                && cluster.nodes().stream()
                        .allMatch(node -> node.host() != null || node.rental() != null || node.responding())
                && cluster.cloud(0).groups().stream()
                        .allMatch(group -> !group.status().types().isEmpty()
                                || group.status().trouble() != null);
        return ready ? READY : STARTING;
    }

    /** Of a home with a shared store, as its agent sees it. Some controller must lead, and this home's be up. */
    static Readiness ofShared(Home home, String host, Agent agent, Supplier<Readiness> otherwise) {
        try {
            if (Files.exists(new HomeStore(home).troubleFile())) {
                return ALONE;
            }
            if (agent.mismatch().isPresent()) {
                return MISMATCHED;
            }
            if (!agent.isConnected()) {
                return STARTING;
            }
            Readiness rest = otherwise.get();
            boolean ready = rest == READY
                    && agent.cluster().controllers().stream()
                            .skip(home.isStandby() ? 1 : 0)
                            .anyMatch(each -> each.host().equals(host) && each.up());
            return ready ? READY : rest == REMOVED ? REMOVED : STARTING;
        } catch (UnavailableException _) {
            return STARTING;
        }
    }

    static Readiness ofJoined(Agent agent, String name) {
        if (agent.mismatch().isPresent()) {
            return MISMATCHED;
        }
        try {
            Cluster cluster = agent.cluster();
            Optional<NodeView> own = cluster.nodes().stream()
                    .filter(node -> node.spec().name().equals(name))
                    .findFirst();
            boolean ready = own.isPresent()
                    ? own.get().responding() && (own.get().rental() != null || isConnected(cluster, name))
                    : isConnected(cluster, name);
            return ready ? READY : STARTING;
        } catch (UnavailableException _) {
            return agent.isRemoved() ? REMOVED : ALONE;
        }
    }

    private static void warnOfGroups(Shell shell) {
        for (CloudView.GroupView group : shell.cluster().cloud(0).groups()) {
            String why = group.bar() != null ? group.bar() : group.status().trouble();
            if (why != null) {
                shell.errorLine("muster: warning: Group %s can get no machine: %s".formatted(group.name(), why));
            }
        }
    }

    private static boolean isConnected(Cluster cluster, String name) {
        return cluster.hosts().stream()
                .anyMatch(host -> host.role() != Role.CONTROLLER && host.name().equals(name) && host.connected());
    }
}
