package io.muster.cloud.head;

import java.io.IOException;

/**
 * One thing to do to a cluster. It may be cut short anywhere and run again, and is run again at each later start, so it
 * looks before it makes, and finds what it made by name, tag or token.
 *
 * @param title unique in its operation and the same each time, like "Make the security group"
 */
public record Step(String title, Action action) {
    /** It returns when the thing is done. */
    @FunctionalInterface
    public interface Action {
        void run() throws IOException, InterruptedException;
    }
}
