package io.muster.app.clusters;

import io.muster.cloud.head.Notebook;
import io.muster.commands.text.Texts;
import io.muster.core.cloud.Owner;
import io.muster.core.cloud.Venue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** One cluster's record in the hands of one command. */
final class Ledger implements Notebook {
    private final Registry registry;
    private final boolean stored;
    private final Progress progress;
    private ClusterRecord cluster;

    private Ledger(Registry registry, boolean stored, ClusterRecord cluster, Progress progress) {
        this.registry = registry;
        this.stored = stored;
        this.cluster = cluster;
        this.progress = progress;
    }

    /** For whoever has the cluster's turn. */
    static Ledger writing(Registry registry, ClusterRecord cluster, Progress progress) {
        return new Ledger(registry, true, cluster, progress);
    }

    /** For a query. What it notes is forgotten. */
    static Ledger reading(Registry registry, ClusterRecord cluster) {
        return new Ledger(registry, false, cluster, Progress.NONE);
    }

    synchronized ClusterRecord cluster() {
        return cluster;
    }

    synchronized void change(UnaryOperator<ClusterRecord> change) {
        ClusterRecord next = change.apply(cluster);
        if (stored && !next.equals(cluster)) {
            try {
                registry.store(next);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        cluster = next;
    }

    /** Ends the operation here if a terminate is waiting for it. */
    void checkWanted() {
        Operation operation = cluster().operation();
        if (operation != null
                && !operation.kind().terminates()
                && Files.exists(registry.yieldOf(cluster().name()))) {
            throw ClusterException.failed("It gave way to a terminate.");
        }
    }

    void addVenues(List<Venue> venues) {
        change(now -> now.withVenues(joined(now.venues(), venues)));
    }

    @Override
    public Path folder() {
        try {
            return registry.createPrivateFolder(cluster().name());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The cluster's folder in the registry, which any user may enter. */
    Path openFolder() {
        return registry.folderOf(cluster().name());
    }

    @Override
    public Owner owner() {
        return new Owner(cluster().name(), cluster().id());
    }

    @Override
    public Optional<String> get(String key) {
        return Optional.ofNullable(cluster().notes().get(key));
    }

    @Override
    public void put(String key, String value) {
        change(now -> now.withNotes(edited(now.notes(), notes -> notes.put(key, value))));
    }

    @Override
    public void remove(String key) {
        change(now -> now.withNotes(edited(now.notes(), notes -> notes.remove(key))));
    }

    @Override
    public String token(String purpose) {
        change(now ->
                now.withTokens(edited(now.tokens(), tokens -> tokens.putIfAbsent(purpose, ClusterRecord.newToken()))));
        return Objects.requireNonNull(cluster().tokens().get(purpose));
    }

    @Override
    public void kept(String what) {
        change(now -> now.withKept(joined(now.kept(), List.of(what))));
    }

    @Override
    public void say(String news) {
        news.lines().forEach(line -> progress.say("    " + Texts.printable(line)));
    }

    private static <T> List<T> joined(List<T> some, List<T> more) {
        return Stream.concat(some.stream(), more.stream()).distinct().toList();
    }

    private static Map<String, String> edited(Map<String, String> pairs, Consumer<Map<String, String>> edit) {
        var copy = new TreeMap<>(pairs);
        edit.accept(copy);
        return copy;
    }
}
