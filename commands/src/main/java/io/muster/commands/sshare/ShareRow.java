package io.muster.commands.sshare;

import static io.muster.commands.text.Tres.TRACKED;
import static java.util.stream.Collectors.joining;

import io.muster.commands.accounting.AccountingField;
import io.muster.commands.accounting.Catalogue;
import io.muster.commands.json.Doc;
import io.muster.core.account.Association;
import io.muster.core.account.Limit;
import io.muster.core.account.Limits;
import io.muster.core.account.Tres;
import io.muster.core.priority.ShareView;
import io.muster.core.usage.Amounts;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One line of sshare, and the columns that it has.
 *
 * @param depth how many of the accounts above it are shown
 * @param allUsage the whole cluster's
 */
record ShareRow(ShareView view, int depth, double allUsage, String cluster) {
    static final Catalogue<ShareRow> FIELDS = new Catalogue<>(List.of(List.of(
            AccountingField.of(
                    "Account", -20, row -> " ".repeat(row.depth) + row.key().account()),
            AccountingField.of("Cluster", 10, ShareRow::cluster),
            AccountingField.of(
                    "EffectvUsage", 13, row -> decimal(row.view.level().usage())),
            AccountingField.of("FairShare", 10, row -> row.key().ofUser() ? decimal(row.view.fairShare()) : null),
            AccountingField.of("GrpTRESMins", 30, ShareRow::budget),
            AccountingField.of("GrpTRESRaw", 30, row -> listed(row.view.used().times(1 / 60.0))),
            AccountingField.of("ID", 6, row -> row.view.association().id()),
            AccountingField.of(
                    "LevelFS",
                    10,
                    row -> row.root() || row.defers()
                            ? null
                            : decimal(row.view.level().ratio())),
            AccountingField.of("NormShares", 11, row -> decimal(row.view.level().shares())),
            AccountingField.of(
                    "NormUsage",
                    11,
                    row -> row.root() ? null : decimal(row.allUsage == 0 ? 0 : row.usage() / row.allUsage)),
            AccountingField.of("Partition", 12, row -> row.key().partition()),
            AccountingField.of("RawShares", 10, ShareRow::shares),
            AccountingField.of("RawUsage", 11, row -> (long) row.usage()),
            AccountingField.of("TRESRunMins", 30, row -> listed(row.view.running())),
            AccountingField.of("User", 10, row -> row.key().user()))));

    Doc json() {
        Limits limits = view.association().limits();
        return new Doc()
                .put("id", view.association().id())
                .text("cluster", cluster)
                .text("name", key().ofUser() ? key().user() : key().account())
                .text("parent", view.association().above())
                .text("partition", key().partition())
                .flag("type", key().ofUser() ? "USER" : "ASSOCIATION")
                .number("shares", root() || defers() ? null : view.association().shares())
                .number("shares_normalized", view.level().shares())
                .put("usage", (long) usage())
                .number("usage_normalized", allUsage == 0 ? 0 : usage() / allUsage)
                .number("effective_usage", view.level().usage())
                .number("fairshare.factor", view.fairShare())
                .number("fairshare.level", view.level().ratio())
                .docs(
                        "tres.usage",
                        TRACKED.stream()
                                .map(name -> tres(name).put("value", view.used().of(name))))
                .docs(
                        "tres.run_seconds",
                        TRACKED.stream()
                                .map(name -> tres(name)
                                        .number("value", (long) (view.running().of(name) * 60))))
                .docs(
                        "tres.group_minutes",
                        limits.of(Limit.GRP_TRES_MINS).stream()
                                .map(bound -> tres(bound.tres()).number("value", bound.amount())));
    }

    private static Doc tres(String name) {
        return new Doc().text("name", name);
    }

    private Association.Key key() {
        return view.association().key();
    }

    private boolean root() {
        return view.above().isEmpty();
    }

    private boolean defers() {
        return view.association().shares() == Association.PARENTS_SHARES;
    }

    private double usage() {
        return view.used().of(Tres.BILLING);
    }

    private @Nullable String shares() {
        if (root()) {
            return null;
        }
        return defers() ? "parent" : Integer.toString(view.association().shares());
    }

    private String budget() {
        return view.association().limits().of(Limit.GRP_TRES_MINS).stream()
                .map(bound -> bound.tres() + "=" + bound.amount())
                .collect(joining(","));
    }

    /** With those that Slurm always lists, since scripts cut the list by position. */
    private static String listed(Amounts amounts) {
        return TRACKED.stream()
                .map(name -> name + "=" + (long) amounts.of(name))
                .collect(joining(","));
    }

    private static String decimal(double value) {
        if (Double.isInfinite(value)) {
            return "inf";
        }
        return String.format(Locale.ROOT, value < 1000 ? "%.6f" : "%.3e", value);
    }
}
