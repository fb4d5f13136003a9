package io.muster.commands.sinfo;

import io.muster.commands.json.Body;
import io.muster.commands.json.SiteJson;
import io.muster.commands.json.Version;
import io.muster.commands.option.OptionTable;
import io.muster.commands.shell.Command;
import io.muster.commands.shell.Shell;
import io.muster.commands.table.Display;
import io.muster.commands.table.Field;
import io.muster.commands.table.Format;
import io.muster.commands.table.Listing;
import io.muster.commands.table.Ordering;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** {@code sinfo}: lists partitions and the state of their nodes. */
public final class Sinfo implements Command {
    public static final OptionTable<?> OPTIONS = SinfoOptions.TABLE;

    private static final List<String> LAYOUT_OPTIONS = List.of("long", "Node", "summarize", "list-reasons");
    private static final Ordering<NodeGroup> PARTITION_ORDER = order("#P,-t");
    private static final Ordering<NodeGroup> NODE_ORDER = order("N");

    /** The columns of the built-in layouts that grow so that no name is cut. */
    private static final Set<Field<NodeGroup>> NAMES = Set.of(NodeFields.TABLE.field('P'), NodeFields.TABLE.field('N'));

    @Override
    public int run(Shell shell) {
        var options = new SinfoOptions();
        if (Listing.read(shell, SinfoOptions.TABLE, options, LAYOUT_OPTIONS).isEmpty()
                || options.answered(shell, NodeFields.TABLE)) {
            return 0;
        }
        if (options.showedJson(shell, (version, display) -> json(shell, options, version, display))) {
            return 0;
        }
        if (options.reservations) {
            options.show(
                    shell,
                    (page, display) ->
                            ReservationList.print(page, display, shell.cluster().reservations(), options.header()));
            return 0;
        }
        Optional<Format<NodeGroup>> chosen = options.format(shell, NodeFields.TABLE);
        Format<NodeGroup> format = chosen.orElseGet(() -> NodeFields.TABLE.usual(layout(options)));
        Ordering<NodeGroup> order = order(options);
        var grouping = new Grouping(shell, options, format);
        options.show(shell, (page, display) -> {
            List<NodeGroup> rows = grouping.rows(display);
            rows.sort(order.comparator());
            (chosen.isPresent() ? format : format.widened(NAMES, rows)).print(page, options.header(), rows);
        });
        return 0;
    }

    private static Body json(Shell shell, SinfoOptions options, Version version, Display display) {
        if (options.reservations) {
            return SiteJson.reservations(shell, shell.cluster().reservations());
        }
        Format<NodeGroup> alike = NodeFields.TABLE.parseNames(GroupJson.ALIKE, name -> {
            throw new IllegalStateException("sinfo has no field " + name);
        });
        List<NodeGroup> rows = new Grouping(shell, options, alike).rows(display);
        rows.sort(order(options).comparator());
        return GroupJson.of(shell, version, rows);
    }

    private static Ordering<NodeGroup> order(SinfoOptions options) {
        return options.sort().map(Sinfo::order).orElse(options.perNode ? NODE_ORDER : PARTITION_ORDER);
    }

    private static String layout(SinfoOptions options) {
        if (options.summary) {
            return NodeFields.SUMMARY;
        }
        if (options.perNode) {
            return options.longLayout() ? NodeFields.PER_NODE_LONG : NodeFields.PER_NODE;
        }
        if (options.reasons) {
            return options.longLayout() ? NodeFields.REASONS_LONG : NodeFields.REASONS;
        }
        return options.longLayout() ? NodeFields.LONG : NodeFields.DEFAULT;
    }

    private static Ordering<NodeGroup> order(String keys) {
        return NodeFields.TABLE.parseOrder(
                keys, Map.of('P', NodeFields.POSITION), Comparator.comparingInt(NodeGroup::position));
    }
}
