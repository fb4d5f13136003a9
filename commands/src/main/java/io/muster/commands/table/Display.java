package io.muster.commands.table;

import io.muster.commands.shell.Shell;
import io.muster.commands.text.Times;
import io.muster.core.account.Accounts;
import io.muster.core.account.Association;
import io.muster.core.account.Qos;
import io.muster.core.api.Settings;
import io.muster.core.job.ArrayPart;
import io.muster.core.job.Exit;
import io.muster.core.job.Job;
import io.muster.core.job.Run;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What one printing of a table depends on besides its rows: the moment, and the caller's preferences. */
public final class Display {
    /** Stands for a job record as a whole, where the index of one of its folded tasks might be. */
    public static final int WHOLE_RECORD = -1;

    private static final int DEFAULT_INDEX_LENGTH = 64;
    private static final String ELLIPSIS = "...";

    private final Shell shell;
    private final Instant now;
    private final Times times;
    private final int longestIndices;
    private final @Nullable String neighbour;
    private @Nullable Accounts accounts;

    public Display(Shell shell) {
        this(shell, null);
    }

    /** For the jobs of another cluster in the same database, whose associations are not known here. */
    public Display(Shell shell, @Nullable String neighbour) {
        this.neighbour = neighbour;
        this.accounts = neighbour == null ? null : Accounts.INITIAL;
        this.shell = shell;
        this.now = shell.now();
        this.times = Times.of(shell);
        int length = shell.variable("SLURM_BITSTR_LEN")
                .filter(digits -> digits.matches("\\d{1,9}"))
                .map(Integer::valueOf)
                .orElse(DEFAULT_INDEX_LENGTH);
        // Slurm's figure counts the NUL that ends a C string.
        this.longestIndices = length == 0 ? Integer.MAX_VALUE : Math.max(ELLIPSIS.length(), length - 1);
    }

    /** What to print a row for: each task of a folded record if asked to, and otherwise the record. */
    public static int[] rowsOf(Job job, boolean unfold) {
        ArrayPart part = job.array();
        return unfold && part != null && part.folded() ? part.tasks().stream().toArray() : new int[] {WHOLE_RECORD};
    }

    public Instant now() {
        return now;
    }

    public Times times() {
        return times;
    }

    public Settings settings() {
        return shell.cluster().about().settings();
    }

    public String clusterName() {
        return neighbour != null ? neighbour : settings().name();
    }

    /** As sacctmgr has it now; 0 if the job has no association, or that has been deleted. */
    public int associationId(Job job) {
        String partition =
                job.run().map(Run::partition).orElse(job.spec().partitions().getFirst());
        Association found =
                accounts().find(job.origin().user().name(), job.spec().account(), partition);
        return found == null ? 0 : found.id();
    }

    /** Likewise; 0 if the cluster has no QOS of that name. */
    public int qosId(Job job) {
        Qos found = accounts().qosNamed(Objects.requireNonNullElse(job.spec().qos(), Qos.NORMAL));
        return found == null ? 0 : found.id();
    }

    private Accounts accounts() {
        if (accounts == null) {
            accounts = shell.cluster().accounts();
        }
        return accounts;
    }

    /** Looks the job's steps up, so it is for the few fields that need them. */
    public Exit derivedExit(Job job) {
        return JobStep.derivedExit(shell.cluster(), job);
    }

    /** {@code 12}, {@code 12_3} or {@code 12_[4-9%2]}. */
    public String label(Job job, int task) {
        ArrayPart part = job.array();
        if (part == null) {
            return job.id().toString();
        }
        String indices = indices(part, task);
        return part.arrayId() + (part.folded() && task == WHOLE_RECORD ? "_[" + indices + "]" : "_" + indices);
    }

    public String indices(ArrayPart part, int task) {
        if (task != WHOLE_RECORD) {
            return Integer.toString(task);
        }
        String all = part.indices();
        return !part.folded() || all.length() <= longestIndices
                ? all
                : all.substring(0, longestIndices - ELLIPSIS.length()) + ELLIPSIS;
    }
}
