package io.muster.config;

import io.muster.core.cloud.Ec2Storage;
import io.muster.core.cloud.Mount;
import io.muster.core.head.Storage;
import io.muster.core.head.StorageBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Reads the {@code storage} section. */
final class StorageReader {
    private static final List<Key<StorageBuilder>> KEYS = List.of(
            new Key<>("ec2", (to, value) -> to.ec2(ec2(to.kind(), value))),
            new Key<>("size", (to, value) -> to.gibibytes(GroupReader.gibibytes(value))),
            new Key<>("id", (to, value) -> to.id(value.text())),
            new Key<>("source", (to, value) -> to.source(BootReader.source(value, mounted(to.kind(), value)))),
            new Key<>("options", (to, value) -> to.options(value.words())),
            new Key<>("keep", (to, value) -> to.keep(value.flag())));

    private StorageReader() {}

    static List<Storage> read(Optional<Value> section, String provider) {
        var all = new ArrayList<Storage>();
        for (Value item : section.map(Value::items).orElse(List.of())) {
            Storage storage = one(new Section(item, Key.names(KEYS, "name", "path", "type")), provider);
            for (Storage earlier : all) {
                if (earlier.name().equalsIgnoreCase(storage.name())) {
                    throw item.error("Two are called %s. Give each its own name.".formatted(storage.name()));
                }
                if (holds(earlier, storage) || holds(storage, earlier)) {
                    throw item.error("%s and %s overlap. Give each a path of its own."
                            .formatted(earlier.path(), storage.path()));
                }
            }
            all.add(storage);
        }
        if (provider.equals("local") && !all.isEmpty()) {
            throw section.orElseThrow()
                    .clash(
                            "Only a head in a cloud has storage made or mounted. Leave it out, or give 'head' a provider.");
        }
        return List.copyOf(all);
    }

    private static Storage one(Section keys, String provider) {
        String type = keys.find("type")
                .map(value -> value.matching("(?i)disk|efs|lustre|nfs", "disk, efs, lustre or nfs"))
                .orElse("disk");
        Value place = keys.require("path");
        var _ = place.matching("[\\w./+@-]+", "a whole path of letters, digits and . _ - + @");
        StorageBuilder builder = StorageBuilder.builder(new Storage(
                keys.require("name").name(),
                BootReader.path(place),
                Storage.Kind.valueOf(type.toUpperCase(Locale.ROOT)),
                0,
                "",
                "",
                List.of(),
                false,
                Ec2Storage.DEFAULT));
        keys.applyTo(builder, KEYS);
        Storage storage = builder.build();
        boolean disk = storage.kind() == Storage.Kind.DISK;
        keys.refuse("ec2", !provider.equals("ec2"), "This belongs to a head of provider ec2. Leave it out.");
        keys.refuse("source", !storage.id().isEmpty(), "Give either this or 'id'.");
        keys.refuse("size", storage.kind() == Storage.Kind.EFS, "EFS grows by itself. Leave it out.");
        for (String key : List.of("size", "ec2")) {
            keys.refuse(key, !storage.isNew(), "Storage that exists stays as it is. Leave this out.");
        }
        if (storage.kind() == Storage.Kind.NFS ? storage.id().isEmpty() : !disk && !provider.equals("ec2")) {
            var _ = keys.require("source");
        }
        return storage;
    }

    private static Mount.Kind mounted(Storage.Kind kind, Value source) {
        if (kind == Storage.Kind.DISK) {
            throw source.error("A disk has no server. Write type: nfs, or name a disk that exists by its 'id'.");
        }
        return Mount.Kind.valueOf(kind.name());
    }

    private static Ec2Storage ec2(Storage.Kind kind, Value value) {
        return switch (kind) {
            case DISK -> Ec2StorageReader.disk(value);
            case EFS -> Ec2StorageReader.efs(value);
            case LUSTRE -> Ec2StorageReader.lustre(value);
            case NFS -> throw value.error("Storage of type nfs exists already, and stays as it is. Leave this out.");
        };
    }

    private static boolean holds(Storage outer, Storage inner) {
        return (inner.path() + "/").startsWith(outer.path() + "/");
    }
}
