package io.muster.commands.sinfo;

import io.muster.commands.shell.Shell;
import io.muster.commands.text.Texts;
import io.muster.core.api.NodeView;
import io.muster.core.cloud.Power;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** The value of {@code sinfo --states}. */
final class StateFilter {
    private static final Map<String, Predicate<NodeView>> TESTS = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    static {
        // As in Slurm, a mixed node counts as allocated, and a drained one as idle.
        define("alloc allocated", NodeState::busy);
        define("idle", node -> node.base() == NodeView.Base.IDLE);
        define(
                "mix mixed",
                node -> node.base() == NodeView.Base.MIXED && !node.status().drain());
        define("comp completing", NodeView::completing);
        define("down", node -> node.status().down());
        define("drain", node -> node.status().drain());
        define("drained", node -> NodeState.of(node) == NodeState.DRAINED);
        define("drng draining", node -> NodeState.of(node) == NodeState.DRAINING);
        define("no_respond not_responding", NodeView::silent);
        define("cloud", node -> node.rental() != null);
        define(
                "power_down",
                node -> node.rental() != null && node.rental().power().dismissed());
        define("powered_down", in(Power.Stage.POWERED_DOWN));
        define("powering_down", in(Power.Stage.POWERING_DOWN));
        define("power_up powering_up", in(Power.Stage.POWERING_UP));
        define("resv reserved", node -> !node.reserved().isEmpty());
        define("maint", NodeView::inMaintenance);
        define("reboot", node -> node.status().reboot() != null);
        define("reboot_issued", node -> node.status().rebooting());
        define(
                "reboot_requested",
                node -> node.status().reboot() != null && !node.status().rebooting());
        define("all", _ -> true);
        define("fail failing futr future inval npc perfctrs planned plnd unk unknown", _ -> false);
    }

    private StateFilter() {}

    static List<String> names() {
        return List.copyOf(TESTS.keySet());
    }

    /** Reads {@code a,b} for either state, or {@code a&b} for both. */
    static Predicate<NodeView> parse(Shell shell, String list) {
        boolean every = list.contains("&");
        var tests = new HashSet<Predicate<NodeView>>();
        for (String name : Texts.list(list.replace('&', ','))) {
            Predicate<NodeView> test = TESTS.get(name);
            if (test == null) {
                throw shell.error("Bad state string: \"%s\"".formatted(name), "To list the states: sinfo --helpstate");
            }
            tests.add(test);
        }
        return node -> every
                ? tests.stream().allMatch(test -> test.test(node))
                : tests.stream().anyMatch(test -> test.test(node));
    }

    private static Predicate<NodeView> in(Power.Stage stage) {
        return node -> node.rental() != null && node.rental().power().stage() == stage;
    }

    private static void define(String names, Predicate<NodeView> test) {
        for (String name : names.split(" ", -1)) {
            TESTS.put(name, test);
        }
    }
}
