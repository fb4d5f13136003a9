package io.muster.commands.sshare;

import io.muster.commands.accounting.Columns;
import io.muster.commands.json.Body;
import io.muster.commands.json.Doc;
import io.muster.commands.json.Envelope;
import io.muster.commands.option.OptionTable;
import io.muster.commands.shell.Command;
import io.muster.commands.shell.Shell;
import io.muster.commands.table.Page;
import io.muster.commands.text.Lookups;
import io.muster.core.account.Association;
import io.muster.core.account.Tres;
import io.muster.core.priority.ShareView;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** {@code sshare}: the tree of associations, with usage counted up to this moment. */
public final class Sshare implements Command {
    public static final OptionTable<?> OPTIONS = SshareOptions.TABLE;

    @Override
    public int run(Shell shell) {
        var options = new SshareOptions();
        Optional<List<String>> operands = SshareOptions.TABLE.read(shell, options);
        if (operands.isEmpty()) {
            return 0;
        }
        operands.get()
                .forEach(word ->
                        shell.hint("'%s' was passed over. Name users with -u, and accounts with -A.".formatted(word)));
        var page = new Page(shell);
        if (options.listFields) {
            page.grid(ShareRow.FIELDS.names());
        } else if (options.json != null) {
            Envelope.print(shell, options.json, json(rows(shell, options)));
        } else {
            printTable(shell, options, page);
        }
        page.send();
        return 0;
    }

    private static void printTable(Shell shell, SshareOptions options, Page page) {
        var columns = new Columns<>(shell, ShareRow.FIELDS, options.format(), options.style, "|");
        if (options.clusters != null) {
            page.line("CLUSTER: " + Lookups.cluster(shell, options.clusters));
        }
        if (options.header) {
            columns.printHeader(page);
        }
        rows(shell, options).forEach(row -> columns.print(page, row));
    }

    private static Body json(List<ShareRow> rows) {
        long total = rows.stream()
                .mapToLong(row -> Math.max(0, row.view().association().shares()))
                .sum();
        return Body.of(new Doc()
                .docs("shares.shares", rows.stream().map(ShareRow::json))
                .put("shares.total_shares", total));
    }

    private static List<ShareRow> rows(Shell shell, SshareOptions options) {
        if (options.users.isEmpty()) {
            options.users.add(shell.caller().user().name());
        }
        String cluster = shell.cluster().about().settings().name();
        List<ShareView> all = shell.cluster().shares();
        double allUsage = all.getFirst().used().of(Tres.BILLING);
        var rows = new ArrayList<ShareRow>();
        for (ShareView view : all) {
            if (shows(options, view.association().key())) {
                long depth = view.above().stream()
                        .takeWhile(account -> shows(options, Association.Key.of(account)))
                        .count();
                rows.add(new ShareRow(view, (int) depth, allUsage, cluster));
            }
        }
        return rows;
    }

    private static boolean shows(SshareOptions options, Association.Key key) {
        boolean wanted = key.ofUser() ? options.allUsers || options.users.contains(key.user()) : !options.onlyUsers;
        return wanted && (options.accounts.isEmpty() || options.accounts.contains(key.account()));
    }
}
