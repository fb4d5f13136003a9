package io.muster.controller;

import io.muster.controller.store.Store;
import io.muster.core.api.HistoryQuery;
import io.muster.core.api.JobView;
import io.muster.core.api.Layout;
import io.muster.core.api.Settings;
import io.muster.core.job.Attempt;
import io.muster.core.schedule.Plan;
import io.muster.core.state.ClusterState;
import io.muster.core.state.Site;
import io.muster.core.step.Step;
import io.muster.core.user.Identity;
import io.muster.core.value.BadInputException;
import io.muster.core.view.JobViews;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** The history of the other clusters in the same database. It is read from their rows, whether or not they are up. */
final class Neighbours {
    /** Another cluster's partitions and queue are not known here, and this one's must not stand in for them. */
    private static final Site NOWHERE = new Site(new Layout(Settings.DEFAULT, List.of(), List.of()), Identity.ROOT);

    private final Store own;
    private final InstantSource clock;
    private final Map<String, Store> opened = new ConcurrentHashMap<>();

    Neighbours(Store own, InstantSource clock) {
        this.own = own;
        this.clock = clock;
    }

    void history(String cluster, HistoryQuery query, Consumer<List<JobView>> pages) {
        Instant now = clock.instant();
        var views = new JobViews(ClusterState.empty(NOWHERE, now), Plan.NONE, now);
        storeOf(cluster)
                .history(
                        query,
                        page -> pages.accept(
                                page.stream().map(views::ofAnotherCluster).toList()));
    }

    List<Step> steps(String cluster, List<Attempt> attempts) {
        return storeOf(cluster).steps(attempts, false);
    }

    void close() {
        opened.values().forEach(Store::close);
    }

    private Store storeOf(String cluster) {
        return opened.computeIfAbsent(
                cluster,
                _ -> own.neighbour(cluster)
                        .orElseThrow(
                                () -> new BadInputException("No cluster '%s' known by database.".formatted(cluster))));
    }
}
