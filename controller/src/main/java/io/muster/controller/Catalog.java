package io.muster.controller;

import static java.util.Objects.requireNonNullElse;

import io.muster.controller.store.Listings;
import io.muster.core.api.JobFilter;
import io.muster.core.api.JobView;
import io.muster.core.catalog.Activity;
import io.muster.core.catalog.JobCatalog;
import io.muster.core.catalog.JobSearch;
import io.muster.core.catalog.UsePoint;
import io.muster.core.job.Attempt;
import io.muster.core.job.Job;
import io.muster.core.job.JobId;
import io.muster.core.job.Status;
import io.muster.core.state.ClusterState;
import io.muster.core.state.JobTable;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The catalog of jobs. It reads committed state and the store, and never holds up the writer. */
final class Catalog implements JobCatalog {
    /** A list that may lag is kept this long for each job in it, which holds its upkeep to about 1% of a core. */
    private static final Duration LAG_PER_JOB = Duration.ofNanos(50_000);

    private static final int MOST_SEARCHES = 1000;

    private final Supplier<ClusterState> state;
    private final Listings listings;
    private final UseLog use;
    private final Activity activity;
    private final InstantSource clock;
    private final Function<List<Job>, List<JobView>> views;
    private @Nullable Snapshot snapshot;

    /** Some jobs by id, with their counts. */
    private record Shelf(List<Job> jobs, Map<Status, Long> counts) {
        Shelf() {
            this(new ArrayList<>(), new EnumMap<>(Status.class));
        }

        void add(Job job) {
            jobs.add(job);
            counts.merge(job.status(), (long) job.count(), Long::sum);
        }
    }

    /** Searches that walk the whole shelf are remembered for as long as it is. */
    private record Snapshot(
            JobTable table, Instant keptUntil, Shelf all, Map<Long, Shelf> byUser, Map<List<?>, List<Job>> found) {
        Shelf of(@Nullable Long user) {
            return user == null ? all : byUser.getOrDefault(user, new Shelf());
        }
    }

    Catalog(
            Supplier<ClusterState> state,
            Listings listings,
            UseLog use,
            Activity activity,
            InstantSource clock,
            Function<List<Job>, List<JobView>> views) {
        this.state = state;
        this.listings = listings;
        this.use = use;
        this.activity = activity;
        this.clock = clock;
        this.views = views;
    }

    @Override
    public Page queue(JobSearch search, @Nullable Cursor after, int most, boolean mayLag) {
        Snapshot taken = snapshot(mayLag);
        Function<List<?>, List<Job>> find = _ -> taken.of(search.user()).jobs().reversed().stream()
                .dropWhile(job -> after != null && job.id().number() >= after.id())
                .filter(search.matcher())
                .limit(most + 1L)
                .toList();
        List<?> key = Arrays.asList(search, after, most);
        List<Job> found = mayLag && taken.found().size() < MOST_SEARCHES
                ? taken.found().computeIfAbsent(key, find)
                : find.apply(key);
        // Only which jobs are listed lags. Each is shown as it is now.
        JobTable now = state.get().jobs();
        return page(
                found.stream()
                        .map(job -> requireNonNullElse(now.find(job.id()), job))
                        .toList(),
                most,
                job -> new Cursor(0, job.id().number()));
    }

    @Override
    public Map<Status, Long> queued(@Nullable Long user, boolean mayLag) {
        return Collections.unmodifiableMap(snapshot(mayLag).of(user).counts());
    }

    @Override
    public Page history(JobSearch search, @Nullable Cursor after, int most) {
        return page(listings.ended(search, after, most + 1), most, Listings::placeInHistory);
    }

    @Override
    public Page tasks(JobId lead, @Nullable Status status, @Nullable Cursor after, int most) {
        return page(listings.tasks(lead, status, after, most + 1), most, Listings::placeAmongTasks);
    }

    @Override
    public Map<Status, Long> tally(JobId lead) {
        return listings.tally(lead);
    }

    @Override
    public List<Link> links(JobId lead, int most) {
        return listings.links(lead, most);
    }

    @Override
    public List<UsePoint> use(Attempt attempt) {
        return use.of(attempt);
    }

    @Override
    public Activity activity() {
        return activity;
    }

    /** One job more than a page shows that there is another. */
    private Page page(List<Job> found, int most, Function<Job, Cursor> place) {
        return found.size() > most
                ? new Page(views.apply(found.subList(0, most)), place.apply(found.get(most - 1)))
                : new Page(views.apply(found), null);
    }

    @SuppressWarnings("ReferenceEquality")
    private synchronized Snapshot snapshot(boolean mayLag) {
        JobTable table = state.get().jobs();
        Instant now = clock.instant();
        if (snapshot == null || (snapshot.table() != table && !(mayLag && now.isBefore(snapshot.keptUntil())))) {
            var all = new Shelf();
            var byUser = new HashMap<Long, Shelf>();
            for (Job job : table.select(JobFilter.ALL)) {
                all.add(job);
                byUser.computeIfAbsent(job.origin().user().id(), _ -> new Shelf())
                        .add(job);
            }
            snapshot = new Snapshot(
                    table,
                    now.plus(LAG_PER_JOB.multipliedBy(all.jobs().size())),
                    all,
                    byUser,
                    new ConcurrentHashMap<>());
        }
        return snapshot;
    }
}
