package io.muster.controller;

import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.ServerServiceDefinition;
import io.muster.core.api.Cluster;
import io.muster.core.api.Stay;
import io.muster.core.user.Identity;
import io.muster.core.user.Way;
import io.muster.protocol.ClusterService;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;

/** Answers the calls that agents forward. */
final class ClusterMethods {
    private final ServerServiceDefinition.Builder service = ServerServiceDefinition.builder(ClusterService.NAME);
    private final Function<ServerCall<?, ?>, Cluster> clusterFor;
    private final Executor threads;

    private ClusterMethods(Function<ServerCall<?, ?>, Cluster> clusterFor, Executor threads) {
        this.clusterFor = clusterFor;
        this.threads = threads;
    }

    /** {@code clusterFor} gives the cluster as the host that makes a call may use it. */
    static ServerServiceDefinition service(
            Function<ServerCall<?, ?>, Cluster> clusterFor, Receipts receipts, Executor threads) {
        var methods = new ClusterMethods(clusterFor, threads);
        methods.one(ClusterService.REQUEST, receipts::answer);
        methods.one(ClusterService.ESTIMATE, (cluster, it) -> cluster.estimate(it.caller(), it.submission()));
        methods.one(ClusterService.ABOUT, (cluster, _) -> cluster.about());
        methods.one(ClusterService.ENTER, (cluster, it) -> cluster.enter(it.caller(), it.job()));
        methods.maybe(ClusterService.PAYLOAD, (cluster, it) -> cluster.payload(it.caller(), it.job()));
        methods.maybe(ClusterService.AWAIT_END, (cluster, it) -> cluster.awaitEnd(it.job(), it.patience()));
        methods.maybe(
                ClusterService.FOLLOW,
                (cluster, it) -> cluster.follow(it.caller(), it.job(), it.known(), it.patience()));
        methods.all(ClusterService.PARTITIONS, (cluster, _) -> cluster.partitions());
        methods.all(ClusterService.ACCOUNTS, (cluster, _) -> cluster.accounts().items());
        methods.all(ClusterService.NODES, (cluster, _) -> cluster.nodes());
        methods.all(ClusterService.HOSTS, (cluster, _) -> cluster.hosts());
        methods.all(ClusterService.JOBS, (cluster, it) -> cluster.jobs(it.filter(), it.forecast()));
        methods.all(ClusterService.RESERVATIONS, (cluster, _) -> cluster.reservations());
        methods.all(ClusterService.LICENSES, (cluster, _) -> cluster.licenses());
        methods.all(ClusterService.SWITCHES, (cluster, _) -> cluster.switches());
        methods.all(ClusterService.EVENTS, Cluster::events);
        methods.all(ClusterService.SHARES, (cluster, _) -> cluster.shares());
        methods.all(ClusterService.PRIORITIES, Cluster::priorities);
        methods.maybe(ClusterService.OUTLOOK, (cluster, it) -> cluster.outlook(it.caller(), it.task()));
        methods.one(ClusterService.WEIGHTS, (cluster, _) -> cluster.weights());
        methods.all(ClusterService.USE_SO_FAR, (cluster, it) -> cluster.useSoFar(it.attempts()));
        methods.all(ClusterService.OUTAGES, (cluster, it) -> cluster.outages(it.from(), it.to()));
        methods.all(ClusterService.GPUS, Cluster::gpus);
        methods.one(ClusterService.CLOUD, Cluster::cloud);
        methods.all(ClusterService.RENTED, (cluster, it) -> cluster.rented(it.from(), it.to()));
        methods.all(ClusterService.BUDGETS, (cluster, _) -> cluster.budgets());
        methods.all(ClusterService.STEPS, (cluster, it) -> cluster.steps(it.attempts(), it.runningOnly()));
        methods.one(ClusterService.NEWS, (cluster, it) -> cluster.news(it.caller(), it.cursor(), it.patience()));
        methods.one(ClusterService.CENSUS, (cluster, _) -> cluster.census());
        methods.maybe(
                ClusterService.AUDIT,
                (cluster, it) -> cluster.audit(it.caller(), it.query()).map(ClusterService.AuditPage::new));
        methods.paged(ClusterService.HISTORY, cluster -> cluster::history);
        methods.all(ClusterService.CONTROLLERS, (cluster, _) -> cluster.controllers());
        methods.all(ClusterService.NEIGHBOURS, (cluster, _) -> cluster.neighbours());
        methods.all(ClusterService.STEPS_OF, (cluster, it) -> cluster.stepsOf(it.neighbour(), it.attempts()));
        methods.paged(
                ClusterService.HISTORY_OF,
                cluster -> (it, pages) -> cluster.historyOf(it.neighbour(), it.query(), pages));
        return methods.service.build();
    }

    private <Q, A> void one(MethodDescriptor<Q, List<A>> method, BiFunction<Cluster, Q, A> answer) {
        all(method, answer.andThen(List::of));
    }

    private <Q, A> void maybe(MethodDescriptor<Q, List<A>> method, BiFunction<Cluster, Q, Optional<A>> answer) {
        all(method, answer.andThen(found -> found.stream().toList()));
    }

    private <Q, A> void all(MethodDescriptor<Q, List<A>> method, BiFunction<Cluster, Q, List<A>> answer) {
        paged(method, cluster -> (arguments, pages) -> pages.accept(answer.apply(cluster, arguments)));
    }

    private <Q, A> void paged(
            MethodDescriptor<Q, List<A>> method, Function<Cluster, BiConsumer<Q, Consumer<List<A>>>> work) {
        service.addMethod(method, (call, headers) -> {
            Cluster cluster = clusterFor.apply(call);
            Identity user = headers.get(ClusterService.USER);
            return PagedAnswer.to(
                    call,
                    (arguments, pages) -> {
                        try (Stay stay = user == null
                                ? Stay.UNCOUNTED
                                : cluster.stay(user, Way.COMMAND, "forwarded " + method.getBareMethodName())) {
                            work.apply(cluster).accept(arguments, items -> {
                                if (!call.isReady()) {
                                    stay.rest();
                                }
                                pages.accept(items);
                            });
                        }
                    },
                    threads);
        });
    }
}
