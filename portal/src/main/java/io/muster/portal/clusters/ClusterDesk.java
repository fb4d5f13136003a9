package io.muster.portal.clusters;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The clusters that {@code muster cluster} lists for the controller's user. What cannot be done is thrown as a
 * {@link io.muster.portal.web.Problem}.
 */
public interface ClusterDesk {
    /** What each built-in template is for, by name. */
    Map<String, String> templates();

    /** What must be asked to make a cluster of this, with the site's defaults filled in. */
    List<Field> fields(Blueprint blueprint) throws IOException;

    /** Defines a cluster, and starts nothing. The values are by {@link Field#name}. */
    void create(String name, Blueprint blueprint, Map<String, String> values, boolean emulated) throws IOException;

    List<Summary> list() throws IOException;

    Summary find(String name) throws IOException;

    /** Records the action, and leaves its long steps to a process that outlives the controller. */
    void begin(String name, Action action) throws IOException;

    /** It asks the cluster's cloud, so it is slow. */
    Machines machines(String name) throws IOException;

    /** Likewise slow. */
    Entrance connect(String name, String user) throws IOException;

    /** What a button does. */
    enum Action {
        START,
        STOP,
        TERMINATE,
        DELETE
    }

    /**
     * A built-in template for one provider or, if there is a text, an uploaded file.
     *
     * @param source the template's name or the file's
     */
    record Blueprint(String source, String provider, String text) {
        public boolean uploaded() {
            return !text.isEmpty();
        }
    }

    /** {@code choices} is empty where anything may be typed. */
    record Field(
            String heading,
            String name,
            String label,
            String hint,
            String usual,
            boolean required,
            boolean secret,
            List<String> choices) {}

    /**
     * A cluster as recorded.
     *
     * @param state like "running", "stopping" or "start failed"
     * @param place like "on ec2"
     * @param failure empty unless its last operation failed or was cut short
     * @param notes what its import left out
     * @param kept what its terminate left
     */
    record Summary(
            String name,
            String state,
            boolean busy,
            String place,
            String source,
            Instant created,
            String failure,
            Set<Action> actions,
            List<Step> steps,
            List<String> notes,
            List<String> kept) {
        public boolean running() {
            return state.equals("running");
        }

        public String tone() {
            return busy ? "info" : !failure.isEmpty() ? "bad" : running() ? "good" : "";
        }
    }

    /** {@code outcome} is begun, done or failed. */
    record Step(Instant at, String operation, String step, String outcome) {}

    /** A part of what {@code muster cluster show --json} prints. */
    record Machines(List<Machine> machines, List<String> troubles) {}

    /** The head, or a node. */
    record Machine(
            String id,
            String role,
            String group,
            String type,
            String state,
            String privateAddress,
            String publicAddress) {}

    /** The way in besides {@code muster cluster connect}: a link to its own portal, or else a command. The other is empty. */
    record Entrance(String link, String command) {}
}
