package io.muster.controller;

import io.muster.controller.store.Store;
import io.muster.core.cloud.CloudChange;
import io.muster.core.cloud.Clouds;
import io.muster.core.cloud.Group;
import io.muster.core.cloud.Owner;
import io.muster.core.cloud.Venue;
import io.muster.core.rules.Change;
import io.muster.core.rules.Scaling;
import io.muster.core.rules.Transaction;
import io.muster.core.state.ClusterState;
import io.muster.core.value.HostList;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Has {@link Scaling} decide whenever the state or the time has moved on, and makes the calls that the committed ledger
 * asks for. It remembers nothing that a restart would miss. A cluster without groups gives it nothing to do, and no thread.
 */
final class CloudLoop {
    private static final Logger LOG = LoggerFactory.getLogger(CloudLoop.class);
    private static final int ID_BYTES = 6;

    private final Writer writer;
    private final Store store;
    private final Seals seals;
    private final Engine engine;
    private final Supplier<Clouds> clouds;
    private final Executor lane;
    private final AtomicBoolean queued = new AtomicBoolean();
    private final AtomicBoolean deciding = new AtomicBoolean();
    private final Map<Venue, VenueLink> venues = new ConcurrentHashMap<>();
    private final Map<String, GroupLink> groups = new ConcurrentHashMap<>();
    private @Nullable Owner owner;

    CloudLoop(Writer writer, Store store, Seals seals, Engine engine, Supplier<Clouds> clouds) {
        this.writer = writer;
        this.store = store;
        this.seals = seals;
        this.engine = engine;
        this.clouds = clouds;
        lane = engine.lane("cloud");
    }

    void committed(List<Change> changes) {
        for (Change change : changes) {
            if (change instanceof Change.OfCloud(CloudChange.Noted(var event))) {
                LOG.info("Group {} {} {}: {}", event.group(), HostList.fold(event.nodes()), event.kind(), event.text());
            }
        }
        poke();
    }

    void poke() {
        ClusterState state = writer.state();
        if ((state.elastic() || !state.cloud().venues().isEmpty()) && queued.compareAndSet(false, true)) {
            lane.execute(this::pass);
        }
    }

    /** The calls that failed, and will be made again. */
    List<String> troubles() {
        return Stream.concat(
                        venues.values().stream().flatMap(VenueLink::troubles),
                        writer.state().site().declared().groups().stream()
                                .flatMap(group -> Stream.ofNullable(groups.get(group.name())))
                                .flatMap(GroupLink::troubles))
                .sorted()
                .toList();
    }

    /**
     * Whether every venue has been searched for what the last launch may have left there. One try is enough where nothing
     * has been asked for.
     */
    boolean searched() {
        ClusterState state = writer.state();
        return venuesOf(state).allMatch(venue -> {
            VenueLink link = venues.get(venue);
            return link != null
                    && (state.cloud().venues().contains(venue)
                            ? link.searchedAfter(state.cloud().lastLaunch())
                            : link.tried());
        });
    }

    /** Once the engine has been closed. */
    void close() {
        venues.values().forEach(VenueLink::close);
    }

    private void pass() {
        queued.set(false);
        ClusterState state = writer.state();
        Instant now = engine.clock().instant().truncatedTo(ChronoUnit.MILLIS);
        try {
            Owner own = owner(state);
            venuesOf(state).forEach(venue -> linkTo(venue, own).attend(state, now));
            for (Group group : state.site().declared().groups()) {
                groups.computeIfAbsent(
                                group.name(),
                                name -> new GroupLink(name, own, seals, clouds.get(), writer, engine, this::poke))
                        .attend(state, group, linkTo(group.venue(), own), now);
            }
            decide(state, now, own);
        } catch (RuntimeException e) {
            LOG.error("A scaling pass failed", e);
        }
    }

    /** The rule is tried here first, so that the writer hears of it only when there is something to change. */
    private void decide(ClusterState state, Instant now, Owner own) {
        if (deciding.get()) {
            return;
        }
        var trial = new Transaction(state, now, null);
        Scaling.step(trial, own.id());
        if (!trial.finish().isEmpty()) {
            deciding.set(true);
            var _ = writer.attempt(tx -> Scaling.step(tx, own.id())).whenComplete((_, failure) -> {
                deciding.set(false);
                if (failure == null) {
                    poke();
                }
            });
        }
    }

    private static Stream<Venue> venuesOf(ClusterState state) {
        return Stream.concat(
                        state.site().declared().groups().stream().map(Group::venue), state.cloud().venues().stream())
                .distinct();
    }

    private VenueLink linkTo(Venue venue, Owner own) {
        return venues.computeIfAbsent(
                venue, _ -> new VenueLink(venue, () -> clouds.get().open(venue, own), writer, engine, this::poke));
    }

    private Owner owner(ClusterState state) {
        if (owner == null) {
            owner = new Owner(
                    state.settings().name(),
                    clouds.get()
                            .assignedId()
                            .orElseGet(() -> HexFormat.of()
                                    .formatHex(store.secret("cluster id").toArray(), 0, ID_BYTES)));
        }
        return owner;
    }
}
