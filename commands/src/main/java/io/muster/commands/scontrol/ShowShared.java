package io.muster.commands.scontrol;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.muster.commands.json.SiteJson;
import io.muster.commands.text.Texts;
import io.muster.core.api.LicenseView;
import io.muster.core.api.NodeView;
import io.muster.core.node.NodeSpec;
import io.muster.core.node.SwitchTree;
import io.muster.core.reservation.Audience;
import io.muster.core.reservation.Flag;
import io.muster.core.reservation.Reservation;
import io.muster.core.reservation.Window;
import io.muster.core.value.HostList;
import io.muster.core.value.TimeLimit;
import java.util.List;
import java.util.Set;

/** {@code scontrol show} for what jobs share beyond their nodes: reservations, licences and switches. */
final class ShowShared {
    private ShowShared() {}

    static void reservations(Session session, String name) {
        List<Reservation> named = session.cluster().reservations().stream()
                .filter(reservation -> name.isEmpty() || reservation.name().equals(name))
                .toList();
        if (named.isEmpty()) {
            Show.none(session, "Reservation", name, "No reservations in the system");
        }
        if (session.printed(_ -> SiteJson.reservations(session.shell, named))) {
            return;
        }
        List<NodeView> nodes = session.cluster().nodes();
        named.forEach(reservation -> session.print(block(session, reservation, nodes)));
    }

    static void licenses(Session session, String name) {
        List<LicenseView> named = session.cluster().licenses().stream()
                .filter(license -> name.isEmpty() || license.name().equals(name))
                .toList();
        if (named.isEmpty()) {
            Show.none(session, "License", name, "No licenses configured in Slurm.");
        }
        if (session.printed(_ -> SiteJson.licenses(session.shell, named))) {
            return;
        }
        for (LicenseView license : named) {
            session.shell.println("LicenseName=%s%sTotal=%d Used=%d Free=%d Reserved=%d Remote=no"
                    .formatted(
                            license.name(),
                            session.oneLine ? " " : "\n    ",
                            license.total(),
                            license.used(),
                            Math.max(0, license.total() - license.used()),
                            license.reserved()));
        }
    }

    /** A name selects that switch, or the switches over that node. */
    static void topology(Session session, String name) {
        session.refuseJson("the topology");
        List<SwitchTree.Switch> all = session.cluster().switches();
        if (all.isEmpty()) {
            session.shell.errorLine("scontrol: error: No topology information available");
            return;
        }
        List<SwitchTree.Switch> named = all.stream()
                .filter(each -> name.isEmpty()
                        || each.name().equals(name)
                        || each.nodes().contains(name))
                .toList();
        if (named.isEmpty()) {
            session.fail(
                    "scontrol: error: Topology information contains no switch or node named " + Texts.printable(name),
                    "");
        }
        for (SwitchTree.Switch each : named) {
            Block block = new Block()
                    .line("SwitchName", each.name())
                    .and("Level", each.level())
                    .and("LinkSpeed", 1)
                    .and("Nodes", HostList.fold(each.nodes()));
            session.shell.print(
                    (each.children().isEmpty() ? block : block.and("Switches", HostList.fold(each.children())))
                            .text(true));
        }
    }

    private static Block block(Session session, Reservation reservation, List<NodeView> all) {
        Set<String> names = Set.copyOf(reservation.nodes());
        List<NodeSpec> nodes = all.stream()
                .map(NodeView::spec)
                .filter(node -> names.contains(node.name()))
                .toList();
        Window window = reservation.shownAt(session.shell.now());
        Audience audience = reservation.audience();
        Block block = new Block()
                .line("ReservationName", reservation.name())
                .and("StartTime", session.times().format(window.start()))
                .and("EndTime", session.times().format(window.end()))
                .and("Duration", TimeLimit.clock(reservation.length()));
        block.line("Nodes", Block.hostList(reservation.nodes()))
                .and("NodeCnt", names.size())
                .and(
                        "CoreCnt",
                        nodes.stream()
                                .mapToInt(node -> node.cpus() / node.threadsPerCore())
                                .sum())
                .and("Features", reservation.features())
                .and("PartitionName", reservation.partition())
                .and("Flags", flags(reservation));
        block.line(
                "TRES",
                nodes.isEmpty()
                        ? null
                        : "cpu=" + nodes.stream().mapToInt(NodeSpec::cpus).sum());
        block.line("Users", Block.commaList(audience.users(), Block.NULL))
                .and("Groups", Block.commaList(audience.groups(), Block.NULL))
                .and("Accounts", Block.commaList(audience.accounts(), Block.NULL))
                .and("Licenses", reservation.licenses().isEmpty() ? null : reservation.licenses())
                .and("State", reservation.begun() ? "ACTIVE" : "INACTIVE")
                .and("BurstBuffer", null)
                .and("Watts", "n/a");
        return block.line("MaxStartDelay", null).lineIfSet("Comment", reservation.comment());
    }

    private static String flags(Reservation reservation) {
        return reservation.flags().stream()
                .map(flag -> flag == Flag.PURGE_COMP
                        ? flag + "=" + TimeLimit.clock(requireNonNull(reservation.purgeAfter()))
                        : flag.name())
                .collect(joining(","));
    }
}
