package io.muster.app;

import io.muster.cloud.head.Notebook;
import io.muster.core.cloud.Owner;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;

/** The notes of one cluster, which outlast each infrastructure that a test opens for it. */
public final class MemoryNotebook implements Notebook {
    public final List<String> kept = new ArrayList<>();

    private final Owner owner = new Owner("lab", UUID.randomUUID().toString().substring(24));
    private final Map<String, String> notes = new HashMap<>();

    private final Supplier<Path> folder;

    public MemoryNotebook(Supplier<Path> folder) {
        this.folder = folder;
    }

    @Override
    public Path folder() {
        return folder.get();
    }

    @Override
    public Owner owner() {
        return owner;
    }

    @Override
    public Optional<String> get(String key) {
        return Optional.ofNullable(notes.get(key));
    }

    @Override
    public void put(String key, String value) {
        notes.put(key, value);
    }

    @Override
    public void remove(String key) {
        notes.remove(key);
    }

    @Override
    public String token(String purpose) {
        return owner.id() + "-" + purpose;
    }

    @Override
    public void kept(String what) {
        kept.add(what);
    }

    @Override
    public void say(String progress) {}
}
