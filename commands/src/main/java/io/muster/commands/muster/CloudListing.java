package io.muster.commands.muster;

import static java.util.Objects.requireNonNullElse;

import io.muster.commands.text.Texts;
import io.muster.commands.text.Times;
import io.muster.core.cloud.Choice;
import io.muster.core.cloud.CloudView;
import io.muster.core.cloud.GroupStatus;
import io.muster.core.cloud.Machine;
import io.muster.core.value.HostList;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What {@code muster cloud} prints; also the form of its JSON. */
record CloudListing(List<GroupRow> groups, List<MachineRow> machines, List<EventRow> events, List<String> troubles) {
    /**
     * One group.
     *
     * @param cause why it launches nothing
     * @param resting what the cloud said of each choice that is being passed over
     */
    record GroupRow(
            String name,
            String provider,
            boolean emulated,
            String nodes,
            int keep,
            long up,
            long booting,
            long ending,
            String state,
            @Nullable String cause,
            List<String> resting) {}

    /** A stray has no node. {@code note} says why it is to go. */
    record MachineRow(
            String node,
            String group,
            String state,
            String instance,
            String type,
            String zone,
            String market,
            String address,
            Instant askedAt,
            @Nullable Instant readyAt,
            @Nullable String note) {}

    record EventRow(Instant at, String group, String nodes, String event, String text) {}

    static CloudListing of(CloudView view) {
        return new CloudListing(
                view.groups().stream().map(group -> row(group, view.machines())).toList(),
                view.machines().stream()
                        .sorted(Comparator.comparing(Machine::nodeName, HostList.ORDER))
                        .map(CloudListing::row)
                        .toList(),
                view.events().stream()
                        .map(event -> new EventRow(
                                event.at(),
                                event.group(),
                                HostList.fold(event.nodes()),
                                event.kind().name().toLowerCase(Locale.ROOT).replace('_', '-'),
                                event.text()))
                        .toList(),
                view.troubles());
    }

    String text(Times times) {
        if (groups.isEmpty() && machines.isEmpty()) {
            return "The cluster has no elastic group. To add one, give an entry of 'nodes' in cluster.yaml the key 'elastic'.";
        }
        return Stream.of(
                        Answers.table(
                                "GROUP PROVIDER NODES KEEP UP BOOTING ENDING STATE",
                                groups.stream()
                                        .map(group -> List.of(
                                                group.name,
                                                group.provider + (group.emulated ? " (emulated)" : ""),
                                                group.nodes,
                                                group.keep,
                                                group.up,
                                                group.booting,
                                                group.ending,
                                                group.state))),
                        Stream.concat(groups.stream().flatMap(CloudListing::notes), troubles.stream())
                                .map(Texts::printable)
                                .collect(Collectors.joining("\n")),
                        Answers.table(
                                "NODE STATE INSTANCE TYPE ZONE MARKET ADDRESS ASKED NOTE",
                                machines.stream()
                                        .map(machine -> List.of(
                                                machine.node,
                                                machine.state,
                                                machine.instance,
                                                machine.type,
                                                machine.zone,
                                                machine.market,
                                                machine.address,
                                                times.format(machine.askedAt),
                                                requireNonNullElse(machine.note, "")))),
                        Answers.table(
                                "TIME GROUP NODES EVENT DETAIL",
                                events.stream()
                                        .map(event -> List.of(
                                                times.format(event.at),
                                                event.group,
                                                event.nodes,
                                                event.event,
                                                event.text))))
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining("\n\n"));
    }

    private static Stream<String> notes(GroupRow group) {
        return Stream.concat(Stream.ofNullable(group.cause), group.resting.stream())
                .distinct()
                .map(note -> group.name + ": " + note);
    }

    private static GroupRow row(CloudView.GroupView group, List<Machine> machines) {
        Map<Machine.Phase, Long> counts = machines.stream()
                .filter(machine -> machine.group().equals(group.name()))
                .collect(Collectors.groupingBy(Machine::phase, Collectors.counting()));
        return new GroupRow(
                group.name(),
                group.provider(),
                group.provider().equals("local"),
                HostList.fold(group.nodes()),
                group.keep(),
                counts.getOrDefault(Machine.Phase.READY, 0L),
                counts.getOrDefault(Machine.Phase.ASKED, 0L) + counts.getOrDefault(Machine.Phase.BOOTING, 0L),
                counts.getOrDefault(Machine.Phase.ENDING, 0L),
                group.status().pause() != null ? "paused" : group.bar() != null ? "waiting" : "open",
                group.bar(),
                group.status().rests().stream()
                        .map(GroupStatus.Rest::why)
                        .distinct()
                        .toList());
    }

    private static MachineRow row(Machine machine) {
        String state = switch (machine.phase()) {
            case ASKED -> "asked";
            case BOOTING -> "booting";
            case READY -> machine.retiring() == null ? "up" : "draining";
            case ENDING, GONE -> "terminating";
        };
        Choice choice = machine.launch().choice();
        return new MachineRow(
                machine.nodeName(),
                machine.group(),
                state,
                machine.instanceId(),
                choice.type(),
                machine.zone(),
                choice.market().word(),
                machine.address(),
                machine.launch().at(),
                machine.readyAt(),
                machine.ending() != null ? machine.ending() : machine.retiring());
    }
}
