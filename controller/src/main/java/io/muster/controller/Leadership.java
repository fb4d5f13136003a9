package io.muster.controller;

import io.muster.core.api.ControllerView;
import io.muster.core.api.Layout;
import io.muster.core.value.Bytes;
import io.muster.protocol.StandbyKit;
import java.util.List;

/** A running controller's standing among those that share its store. The defaults are for one that has its store to itself. */
public interface Leadership {
    Leadership SOLE = new Leadership() {};

    /** Higher than any earlier leader's; 0 for a sole controller. */
    default long epoch() {
        return 0;
    }

    /** Whether it may act on the world now. Once false, it stays so. */
    default boolean holds() {
        return true;
    }

    default List<ControllerView> controllers() {
        return List.of();
    }

    /** Where each serves agents while it leads, as {@code HOST:PORT}. */
    default List<String> addresses() {
        return List.of();
    }

    /** Stores the configuration that the next leader starts from. */
    default void propose(Bytes configuration, Layout layout) {}

    /** Puts back the one that was last confirmed. */
    default void withdraw() {}

    /** The proposed configuration is in force. */
    default void confirm() {}

    /** Gives way to that one of {@link #controllers}, a moment from now. */
    default void handTo(int index) {
        throw new UnsupportedOperationException("This controller has no standby.");
    }

    default StandbyKit kit() {
        throw new UnsupportedOperationException("This controller can have no standby.");
    }

    /** Its servers have been closed, so the writes that wait for a change of leader may fail now. */
    default void end() {}
}
