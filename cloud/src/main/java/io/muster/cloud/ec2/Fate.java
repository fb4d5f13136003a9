package io.muster.cloud.ec2;

import io.muster.core.head.Storage;
import java.util.Locale;

/** What a terminate does with storage that was made. It is noted, so that it still holds once the file has dropped the entry. */
enum Fate {
    KEEP,
    SNAPSHOT,
    DELETE;

    private static final String PREFIX = "storage-";

    static String partOf(Storage storage) {
        return PREFIX + storage.name();
    }

    /** For people. */
    static String nameOf(String part) {
        return "storage " + part.substring(PREFIX.length());
    }

    static boolean isStorage(String part) {
        return part.startsWith(PREFIX);
    }

    /** To be called before the storage is made. */
    static void note(Estate estate, Storage storage) {
        estate.notebook().put(usedKey(storage.kind()), "true");
        estate.notebook().put(key(storage.kind(), partOf(storage)), of(storage).name());
    }

    /** Whether any of a kind has been made. If not, its service is not asked, so its user needs no rights there. */
    static boolean concerns(Estate estate, Storage.Kind kind) {
        return estate.notebook().get(usedKey(kind)).isPresent();
    }

    /** The file has the last word, and in doubt nothing is deleted. */
    private static Fate of(Estate estate, Storage.Kind kind, String part) {
        return estate.storage(kind).stream()
                .filter(storage -> storage.isNew() && partOf(storage).equals(part))
                .findFirst()
                .map(Fate::of)
                .or(() -> estate.notebook().get(key(kind, part)).map(Fate::valueOf))
                .orElse(KEEP);
    }

    /** Storage that was made here, and that the file has since named by its id, counts as existing. */
    static Fate of(Estate estate, Storage.Kind kind, String part, String id) {
        boolean named = estate.design().storage().stream()
                .anyMatch(storage -> storage.id().equals(id) || storage.source().contains(id));
        return named ? KEEP : of(estate, kind, part);
    }

    private static Fate of(Storage storage) {
        if (storage.keep()) {
            return KEEP;
        }
        return storage.ec2().lastSnapshot() ? SNAPSHOT : DELETE;
    }

    private static String key(Storage.Kind kind, String part) {
        return usedKey(kind) + "." + part;
    }

    private static String usedKey(Storage.Kind kind) {
        return "ec2." + kind.name().toLowerCase(Locale.ROOT);
    }
}
