package io.muster.commands.sshare;

import io.muster.commands.accounting.Columns;
import io.muster.commands.json.Version;
import io.muster.commands.option.Option;
import io.muster.commands.option.OptionTable;
import io.muster.commands.text.Texts;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** What a call of sshare asks for. */
final class SshareOptions {

    static final OptionTable<SshareOptions> TABLE = new OptionTable<>(
            "sshare",
            "\nShows the shares, usage and fair share of every account, and your own in each.",
            1,
            List.of(
                    row(
                            "-A, --accounts=LIST",
                            "Only these accounts",
                            (it, v) -> it.accounts.addAll(Texts.list(v.toLowerCase(Locale.ROOT)))),
                    row("-a, --all", "Every user", (it, _) -> it.allUsers = true),
                    row("-u, --users=LIST", "These users", (it, v) -> it.users.addAll(Texts.list(v))),
                    row("-U, --Users", "Only users, and no accounts", (it, _) -> it.onlyUsers = true),
                    row("-l, --long", "Show more columns", (it, _) -> it.longLayout = true),
                    row("-m, --partition", "Show each association's partition", (it, _) -> it.partitions = true),
                    row("-o, --format=FIELDS", "Columns as NAME[%[-]WIDTH],...", (it, v) -> it.fields.add(v)),
                    row("-n, --noheader", "Leave out the header", (it, _) -> it.header = false),
                    row("-p, --parsable", "End each value with |", (it, _) -> it.style = Columns.Style.TERMINATED),
                    row("-P, --parsable2", "Put | between values", (it, _) -> it.style = Columns.Style.SEPARATED),
                    row("-e, --helpformat", "List the fields", (it, _) -> it.listFields = true),
                    row("-M, --clusters|cluster=NAME", "This cluster's name, or all", (it, v) -> it.clusters = v),
                    Option.ignored("-v, --verbose", "it only adds Slurm's debugging output"),
                    Version.option((it, version) -> it.json = version),
                    Version.noYaml()));

    final Set<String> accounts = new HashSet<>();
    final Set<String> users = new HashSet<>();
    private final StringJoiner fields = new StringJoiner(",");
    Columns.Style style = Columns.Style.ALIGNED;

    @Nullable
    String clusters;

    @Nullable
    Version json;

    boolean allUsers;
    boolean onlyUsers;
    boolean listFields;
    boolean header = true;
    private boolean longLayout;
    private boolean partitions;

    String format() {
        if (fields.length() > 0) {
            return fields.toString();
        }
        return "Account,User," + (partitions ? "Partition," : "") + "RawShares,NormShares,RawUsage,"
                + (longLayout
                        ? "NormUsage,EffectvUsage,FairShare,LevelFS,GrpTRESMins,TRESRunMins"
                        : "EffectvUsage,FairShare");
    }

    private static Option<SshareOptions> row(String synopsis, String text, BiConsumer<SshareOptions, String> action) {
        return Option.of(synopsis, text, action);
    }
}
