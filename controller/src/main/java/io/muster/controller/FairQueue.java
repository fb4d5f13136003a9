package io.muster.controller;

import io.muster.core.user.Identity;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/**
 * The writer's queue: a line for each user, and one for the cluster's own work and its agents' reports. A batch takes a
 * little from every line in turn, so a long line delays only those who stand in it. Each line keeps its order.
 */
final class FairQueue<T> {
    static final int MOST_WAITING = 4096;
    static final int USERS_SHARE = 32;

    private final Deque<T> own = new ArrayDeque<>();
    private final SequencedMap<Long, Deque<T>> users = new LinkedHashMap<>();
    private int size;

    /** Throws {@link UnavailableException} if the user's line is full. The cluster's own is never refused. */
    synchronized void add(@Nullable Identity user, T item) {
        Deque<T> line = user == null ? own : users.computeIfAbsent(user.id(), _ -> new ArrayDeque<>());
        if (user != null && line.size() >= MOST_WAITING) {
            throw Turns.tooMany(user, MOST_WAITING);
        }
        line.add(item);
        size++;
    }

    /** Half of the room is kept for the cluster's own work, and half for the users, as far as each needs it. */
    synchronized List<T> take(int room) {
        var batch = new ArrayList<T>();
        move(own, room / 2, batch);
        for (int lines = users.size(); lines > 0 && batch.size() < room; lines--) {
            Map.Entry<Long, Deque<T>> line = users.pollFirstEntry();
            move(line.getValue(), Math.min(USERS_SHARE, room - batch.size()), batch);
            if (!line.getValue().isEmpty()) {
                users.putLast(line.getKey(), line.getValue());
            }
        }
        move(own, room - batch.size(), batch);
        size -= batch.size();
        return batch;
    }

    synchronized int size() {
        return size;
    }

    private static <T> void move(Deque<T> line, int most, List<T> batch) {
        for (int moved = 0; moved < most && !line.isEmpty(); moved++) {
            batch.add(line.remove());
        }
    }
}
