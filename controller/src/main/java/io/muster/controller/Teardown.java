package io.muster.controller;

import io.muster.controller.store.Store;
import io.muster.core.cloud.Clouds;
import io.muster.core.cloud.Machine;
import io.muster.core.rules.NodeControl;
import io.muster.core.state.ClusterState;
import io.muster.core.state.Site;
import java.util.List;

/** Ends every machine of a cluster whose controller has stopped, by the controller's own rules and with nothing else running. */
public final class Teardown implements AutoCloseable {
    private final Store store;
    private final Engine engine;
    private final Writer writer;
    private final CloudLoop loop;

    /** It closes the store and the engine when it is closed. */
    public Teardown(Site site, Store store, Engine engine, Clouds clouds) {
        this.store = store;
        this.engine = engine;

        ClusterState loaded = store.load(site, engine.clock().instant());
        writer = new Writer(
                loaded.with(loaded.cloud().withClosing(true)),
                store,
                engine.clock(),
                engine.lane(FencedEngine.WRITER),
                (_, _) -> poke());
        loop = new CloudLoop(writer, store, new Seals(store), engine, () -> clouds);
        var _ = writer.record(NodeControl::failJobsOnRemovedNodes);
        engine.repeat(() -> {
            writer.retry();
            poke();
        });
    }

    /** On real threads, which work only while no controller has taken the lead from it. */
    public static Teardown open(Site site, Store store, Leadership leadership, Clouds clouds) {
        return new Teardown(site, store, new FencedEngine(new ThreadEngine(), leadership), clouds);
    }

    /** Whether each cloud has been searched, and has confirmed the end of every machine. */
    public boolean done() {
        return loop.searched() && left().isEmpty();
    }

    public List<Machine> left() {
        return List.copyOf(writer.state().cloud().machines());
    }

    /** The calls that have failed, and are being repeated. */
    public List<String> troubles() {
        return loop.troubles();
    }

    @Override
    public void close() {
        engine.close();
        loop.close();
        store.close();
    }

    private void poke() {
        loop.poke();
    }
}
