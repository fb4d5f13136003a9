package io.muster.commands.json;

import io.muster.commands.shell.Shell;
import io.muster.core.api.ControllerView;
import io.muster.core.api.LicenseView;
import io.muster.core.api.NodeView;
import io.muster.core.node.NodeSpec;
import io.muster.core.reservation.Reservation;
import io.muster.core.reservation.Window;
import io.muster.core.value.HostList;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** The controller, reservations and licences, as scontrol and the routes of the same names give them. */
public final class SiteJson {
    private SiteJson() {}

    /** The latency is in microseconds. */
    public static Body ping(Shell shell) {
        long start = System.nanoTime();
        List<ControllerView> controllers = shell.cluster().controllers();
        long latency = TimeUnit.NANOSECONDS.toMicros(System.nanoTime() - start);
        return Body.list(
                "pings",
                IntStream.range(0, controllers.size())
                        .mapToObj(index -> new Doc()
                                .text("hostname", controllers.get(index).host())
                                .text("pinged", controllers.get(index).up() ? "UP" : "DOWN")
                                .put("responding", controllers.get(index).up())
                                .put("latency", latency)
                                .text("mode", modeOf(index, controllers.size()))
                                .put("primary", index == 0)));
    }

    /** Slurm's word for one of so many controllers. */
    public static String modeOf(int index, int controllers) {
        return index == 0 ? "primary" : controllers == 2 ? "backup" : "backup" + index;
    }

    public static Body reservations(Shell shell, List<Reservation> reservations) {
        List<NodeView> nodes = shell.cluster().nodes();
        return Body.list("reservations", reservations.stream().map(each -> reservation(each, nodes, shell.now())))
                .updated(shell.now());
    }

    public static Body licenses(Shell shell, List<LicenseView> licenses) {
        return Body.list(
                        "licenses",
                        licenses.stream()
                                .map(license -> new Doc()
                                        .text("LicenseName", license.name())
                                        .put("Total", license.total())
                                        .put("Used", license.used())
                                        .put("Free", Math.max(0, license.total() - license.used()))
                                        .put("Reserved", license.reserved())
                                        .put("Remote", false)
                                        .zero("LastConsumed LastDeficit LastUpdate")))
                .updated(shell.now());
    }

    private static Doc reservation(Reservation reservation, List<NodeView> all, Instant now) {
        Set<String> names = Set.copyOf(reservation.nodes());
        List<NodeSpec> nodes = all.stream()
                .map(NodeView::spec)
                .filter(node -> names.contains(node.name()))
                .toList();
        Window window = reservation.shownAt(now);
        Duration purge = reservation.purgeAfter();
        return new Doc()
                .text("name", reservation.name())
                .time("start_time", window.start())
                .time("end_time", window.end())
                .text("node_list", HostList.fold(reservation.nodes()))
                .put("node_count", names.size())
                .put(
                        "core_count",
                        nodes.stream()
                                .mapToInt(node -> node.cpus() / node.threadsPerCore())
                                .sum())
                .text(
                        "tres",
                        nodes.isEmpty()
                                ? ""
                                : "cpu="
                                        + nodes.stream()
                                                .mapToInt(NodeSpec::cpus)
                                                .sum())
                .text("features", reservation.features())
                .text("partition", reservation.partition())
                .text("licenses", reservation.licenses())
                .words("flags", reservation.flags())
                .joined("users", reservation.audience().users())
                .joined("groups", reservation.audience().groups())
                .joined("accounts", reservation.audience().accounts())
                .number("purge_completed.time", purge == null ? null : purge.toSeconds())
                .blank("burst_buffer")
                .zero("max_start_delay")
                .unset("watts")
                .empty("core_specializations");
    }
}
