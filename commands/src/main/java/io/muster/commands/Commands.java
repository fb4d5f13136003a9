package io.muster.commands;

import io.muster.commands.muster.Muster;
import io.muster.commands.pbs.PbsCommands;
import io.muster.commands.sacct.Sacct;
import io.muster.commands.sacctmgr.Sacctmgr;
import io.muster.commands.salloc.Salloc;
import io.muster.commands.sbatch.Sbatch;
import io.muster.commands.scancel.Scancel;
import io.muster.commands.scontrol.Scontrol;
import io.muster.commands.sdiag.Sdiag;
import io.muster.commands.seff.Seff;
import io.muster.commands.shell.Command;
import io.muster.commands.shell.Shell;
import io.muster.commands.sinfo.Sinfo;
import io.muster.commands.sprio.Sprio;
import io.muster.commands.squeue.Squeue;
import io.muster.commands.sreport.Sreport;
import io.muster.commands.srun.Srun;
import io.muster.commands.sshare.Sshare;
import io.muster.commands.sstat.Sstat;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Picks a command by the name under which the stub was called. */
public final class Commands {
    private static final Map<String, Command> OWN = Map.ofEntries(
            Map.entry("muster", new Muster()),
            Map.entry("sacct", new Sacct()),
            Map.entry("sacctmgr", new Sacctmgr()),
            Map.entry("salloc", new Salloc()),
            Map.entry("sbatch", new Sbatch()),
            Map.entry("scancel", new Scancel()),
            Map.entry("scontrol", new Scontrol()),
            Map.entry("sdiag", new Sdiag()),
            Map.entry("seff", new Seff()),
            Map.entry("sinfo", new Sinfo()),
            Map.entry("sprio", new Sprio()),
            Map.entry("squeue", new Squeue()),
            Map.entry("sreport", new Sreport()),
            Map.entry("srun", new Srun()),
            Map.entry("sshare", new Sshare()),
            Map.entry("sstat", new Sstat()));

    private static final Map<String, Command> PRESENT = Stream.of(OWN, PbsCommands.PRESENT)
            .flatMap(commands -> commands.entrySet().stream())
            .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

    /** These are on PATH too, so that an installed Slurm or PBS never answers in Muster's place. */
    static final List<String> LACKING = Stream.concat(
                    PbsCommands.LACKING.stream(),
                    Stream.of("sattach", "sbcast", "scrontab", "scrun", "sh5util", "strigger", "sview"))
            .toList();

    /** Every name to put on PATH, apart from {@code muster}. */
    public static final List<String> NAMES = Stream.concat(
                    PRESENT.keySet().stream().filter(name -> !name.equals("muster")), LACKING.stream())
            .sorted()
            .toList();

    public static final Command DISPATCH =
            shell -> PRESENT.getOrDefault(shell.name(), Commands::lacking).run(shell);

    private Commands() {}

    private static int lacking(Shell shell) {
        throw shell.error(
                "This version of Muster has no " + shell.name() + " command",
                "It has " + String.join(", ", new TreeSet<>(PRESENT.keySet())) + ".");
    }
}
