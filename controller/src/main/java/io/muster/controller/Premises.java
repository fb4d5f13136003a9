package io.muster.controller;

import static java.util.Objects.requireNonNullElse;

import io.muster.core.api.Difference;
import io.muster.core.api.Layout;
import io.muster.core.api.Request;
import io.muster.core.cloud.Clouds;
import io.muster.core.host.Joining;
import io.muster.core.login.Directory;
import io.muster.core.value.BadInputException;
import io.muster.core.value.Bytes;
import java.util.List;

/** What a controller needs to know of the machine and the folder that it runs in. */
public interface Premises {
    /** The configuration file as it is now, under its path. Someone may have edited it. */
    Request.Reconfigure.File stored();

    /** Throws {@link BadInputException}, with the line and the fix. */
    Layout parse(Request.Reconfigure.File file);

    /** How a sound file differs from the one in force, apart from its nodes and partitions. */
    List<Difference> settingsChangedBy(Request.Reconfigure.File file);

    /** Replaces the file in one step, and returns once that is on disk. The next start reads it. */
    void store(Bytes content);

    /** The stored file is now the one in force. */
    void enforced(Bytes content, Layout layout);

    /** The fingerprint of the certificate authority's key. */
    String pin();

    /** Where hosts may dial to join, each as {@code HOST:PORT}, the likeliest first. */
    List<String> joinAddresses(Joining joining);

    /** Whether only this machine can reach them. */
    boolean isClosed(Joining joining);

    /** What links to the portal begin with. */
    default String portalAddress(Layout layout) {
        return requireNonNullElse(layout.settings().portal().url(), "http://localhost");
    }

    /** It may ask a cloud. Throws {@link BadInputException} with the cause. */
    default String passwordOf(Directory directory) {
        throw new UnsupportedOperationException("This controller can read no secrets.");
    }

    default Leadership leadership() {
        return Leadership.SOLE;
    }

    /** Asked for only by a cluster that has elastic groups. */
    default Clouds clouds() {
        throw new UnsupportedOperationException("This controller can rent no machines.");
    }
}
