package io.muster.commands.pbs;

import io.muster.commands.option.OptionTable;
import io.muster.commands.shell.Command;
import java.util.List;
import java.util.Map;

/** The commands of PBS that Muster has, and those that it lacks. */
public final class PbsCommands {
    public static final List<OptionTable<?>> TABLES = List.of(
            AttributeTable.QSUB,
            Qstat.OPTIONS,
            JobCommand.QDEL.options(),
            JobCommand.QHOLD.options(),
            JobCommand.QRLS.options(),
            AttributeTable.QALTER,
            Qalter.QMOVE,
            JobCommand.QSIG.options(),
            JobCommand.QRERUN.options(),
            Qselect.OPTIONS,
            Pbsnodes.OPTIONS,
            Pbsdsh.OPTIONS);

    public static final Map<String, Command> PRESENT = Map.ofEntries(
            Map.entry("pbsdsh", new Pbsdsh()),
            Map.entry("pbsnodes", new Pbsnodes()),
            Map.entry("qalter", new Qalter()),
            Map.entry("qdel", JobCommand.QDEL),
            Map.entry("qhold", JobCommand.QHOLD),
            Map.entry("qmove", new Qalter()),
            Map.entry("qrerun", JobCommand.QRERUN),
            Map.entry("qrls", JobCommand.QRLS),
            Map.entry("qselect", new Qselect()),
            Map.entry("qsig", JobCommand.QSIG),
            Map.entry("qstat", new Qstat()),
            Map.entry("qsub", new Qsub()));

    public static final List<String> LACKING = List.of(
            "pbs_ralter",
            "pbs_rdel",
            "pbs_release_nodes",
            "pbs_rstat",
            "pbs_rsub",
            "pbs_tmrsh",
            "qdisable",
            "qenable",
            "qmgr",
            "qmsg",
            "qorder",
            "qrun",
            "qstart",
            "qstop",
            "qterm",
            "tracejob");

    private PbsCommands() {}
}
