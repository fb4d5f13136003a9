package io.muster.core.head;

import io.muster.core.api.Layout;
import java.util.List;

/** All that a file says of a whole cluster. */
public record Design(Head head, List<Storage> storage, Layout layout) {
    public String name() {
        return layout.settings().name();
    }
}
