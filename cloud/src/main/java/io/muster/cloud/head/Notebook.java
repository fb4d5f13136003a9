package io.muster.cloud.head;

import io.muster.core.cloud.Owner;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** What is remembered of a cluster between commands. Each change is on disk when its call returns. */
public interface Notebook {
    /** Its value is the owner's id. */
    String PART_OF_TAG = "muster-part-of";

    /** Its id lasts until the cluster is deleted. */
    Owner owner();

    /** For files such as a key. Only its owner can read it, and it lasts as long as the id. */
    Path folder();

    Optional<String> get(String key);

    /** Notes outlast a terminate, so that a later start finds what was kept. They hold no secret. */
    void put(String key, String value);

    void remove(String key);

    /** A token for a call that must not act twice. It is the same for a purpose until the cluster has been terminated. */
    String token(String purpose);

    /** Names something that a terminate leaves, like "Disk vol-0a1b of storage data". */
    void kept(String what);

    /** Tells whoever is watching what the step is waiting for. */
    void say(String progress);

    /** For the head, and for whatever else is made with the cluster. */
    default Map<String, String> tags() {
        return Map.of(Owner.CLUSTER_TAG, owner().cluster(), PART_OF_TAG, owner().id());
    }
}
