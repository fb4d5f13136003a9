package io.muster.app.faults;

import static io.muster.app.faults.World.SECOND;

import io.muster.app.sim.PretendPremises;
import io.muster.controller.Controller;
import io.muster.controller.Engine;
import io.muster.controller.store.Store;
import io.muster.core.api.UnavailableException;
import io.muster.core.rules.Change;
import io.muster.core.state.Site;
import io.muster.core.user.Identity;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/**
 * One process of the real controller. Its threads interleave by chance. A crash lets the task at hand run out, but
 * nothing that it does from then on reaches the store, an agent or a user.
 */
final class Leader implements Engine {
    private static final long KEEP_ALIVE = 15 * SECOND;

    private final Head head;
    private final World world;
    private final long epoch;
    private final List<Connection> connections = new ArrayList<>();
    private final Deque<Runnable> unwritten = new ArrayDeque<>();
    private Controller controller;
    private boolean alive = true;
    private boolean lapsed;
    private long frozenUntil;

    /** Whether the code that runs now is a command's, which waits for what it hands to the writer. */
    private boolean inCommand;

    private static final class Gone extends Error {}

    Leader(Head head, long epoch) {
        this.head = head;
        this.epoch = epoch;
        world = head.world;
    }

    void start() {
        world.note(this, "starts");
        var store = (Store) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Store.class},
                (_, method, arguments) -> useStore(method, arguments));
        try {
            controller = Controller.start(
                    new Site(head.layout, Identity.ROOT), store, this, new PretendPremises(), "head", "test");
        } catch (UnavailableException _) {
            die();
        }
    }

    Controller controller() {
        return controller;
    }

    long epoch() {
        return epoch;
    }

    boolean isAlive() {
        return alive;
    }

    boolean isAwake() {
        return alive && world.now() >= frozenUntil;
    }

    void die() {
        if (alive) {
            alive = false;
            world.note(this, "is gone");
            connections.forEach(Connection::cut);
            head.died(this);
        }
    }

    void freeze(long length) {
        frozenUntil = world.now() + length;
        if (length > KEEP_ALIVE) {
            world.after(KEEP_ALIVE, () -> connections.forEach(Connection::cut));
        }
    }

    /** A queue of work for this process. */
    Line line() {
        return new Line(world, () -> alive ? frozenUntil : 0);
    }

    void accept(Connection connection) {
        connections.add(connection);
    }

    /** Runs a command while the world goes on; empty if this process ends before it has answered. */
    <T> Optional<T> serve(Function<Controller, T> command) {
        inCommand = true;
        try {
            return Optional.of(command.apply(controller)).filter(_ -> alive);
        } catch (Gone _) {
            return Optional.empty();
        } finally {
            inCommand = false;
        }
    }

    @Override
    public InstantSource clock() {
        return head::clock;
    }

    @Override
    public Executor lane(String name) {
        Line line = line();
        return task -> {
            var done = new AtomicBoolean();
            line.add(world.between(0, world.chance(0.1) ? 300 : 5), () -> {
                if (alive) {
                    task.run();
                }
                done.set(true);
            });
            if (inCommand && name.equals("writer")) {
                await(done);
            }
        };
    }

    @Override
    public void repeat(Runnable tick) {
        line().add(world.between(200, world.isCalm() ? 9 * SECOND : 3 * SECOND), () -> {
            if (alive) {
                tick.run();
                repeat(tick);
            }
        });
    }

    @Override
    public void close() {
        die();
    }

    @Override
    public String toString() {
        return "controller " + epoch;
    }

    private void await(AtomicBoolean done) {
        inCommand = false;
        world.runUntil(() -> done.get() || !alive);
        if (!alive) {
            throw new Gone();
        }
        inCommand = true;
    }

    @SuppressWarnings("unchecked")
    private Object useStore(Method method, Object[] arguments) throws Throwable {
        if (method.getName().equals("commit")) {
            commit((Site) arguments[0], (List<Change>) arguments[1]);
            return null;
        }
        if (method.getName().equals("payload")) {
            catchUp();
            if (world.strikes(Fault.READ_FAILS, this)) {
                throw refusal();
            }
        }
        try {
            return method.invoke(head.store, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    /** As on PostgreSQL, a commit needs the latest epoch, and one of unknown outcome ends the tenure. */
    private void commit(Site site, List<Change> changes) {
        if (alive && world.strikes(Fault.CRASH_BEFORE_COMMIT, this)) {
            die();
        }
        if (!alive) {
            return;
        }
        lapsed |= epoch != head.epoch();
        if (lapsed || head.isFull() || world.strikes(Fault.COMMIT_FAILS, this)) {
            throw refusal();
        }
        if (world.strikes(Fault.COMMIT_OF_UNKNOWN_OUTCOME, this)) {
            if (world.chance(0.5)) {
                write(site, changes);
            }
            lapsed = true;
            world.after(world.between(0, 5 * SECOND), this::die);
            throw refusal();
        }
        write(site, changes);
        if (world.strikes(Fault.CRASH_AFTER_COMMIT, this)) {
            die();
        }
    }

    private void write(Site site, List<Change> changes) {
        unwritten.add(() -> {
            head.store.commit(site, changes);
            head.witness.committed(changes);
        });
        if (world.has(Flaw.ANSWER_BEFORE_COMMIT)) {
            world.after(SECOND, this::catchUp);
        } else {
            catchUp();
        }
    }

    private void catchUp() {
        while (alive && !unwritten.isEmpty()) {
            unwritten.remove().run();
        }
    }

    /** With no stack, since the controller logs each. */
    private static UnavailableException refusal() {
        var refusal = new UnavailableException("a simulated fault");
        refusal.setStackTrace(new StackTraceElement[0]);
        return refusal;
    }
}
