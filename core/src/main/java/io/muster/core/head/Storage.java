package io.muster.core.head;

import io.muster.core.cloud.Ec2Storage;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;

/**
 * A file system that the head and every node have at the same path.
 *
 * @param gibibytes 0 to leave the size to the cloud
 * @param id the cloud's, of one that exists; that is never deleted
 * @param source the server and folder of one that exists, as they are mounted
 * @param keep whether one that is made with the cluster outlasts it
 */
@RecordBuilder
public record Storage(
        String name,
        String path,
        Kind kind,
        int gibibytes,
        String id,
        String source,
        List<String> options,
        boolean keep,
        Ec2Storage ec2) {
    /** What serves it. */
    public enum Kind {
        /** A disk of the head, which exports it. */
        DISK,
        EFS,
        LUSTRE,
        NFS
    }

    /** Whether it is made with the cluster. */
    public boolean isNew() {
        return id.isEmpty() && source.isEmpty();
    }
}
