package io.muster.core.api;

/** One command or call of a user's, for as long as a thread serves it. Its heavy queries take turns with the user's others. */
public interface Stay extends AutoCloseable {
    Stay UNCOUNTED = () -> {};

    /** Gives up its turn, because it is about to wait for its caller. Any thread may say so. */
    default void rest() {}

    /** Keeps its turn while it writes, unless the caller is slow to read. */
    default void writing(Runnable write) {
        write.run();
    }

    @Override
    void close();
}
