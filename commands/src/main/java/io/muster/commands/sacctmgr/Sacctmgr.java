package io.muster.commands.sacctmgr;

import io.muster.commands.accounting.Columns;
import io.muster.commands.json.Version;
import io.muster.commands.option.Option;
import io.muster.commands.option.OptionTable;
import io.muster.commands.shell.Command;
import io.muster.commands.shell.Dialogue;
import io.muster.commands.shell.Shell;
import io.muster.core.value.Bytes;
import io.muster.core.value.Keyword;
import java.util.List;

/** The {@code sacctmgr} command: one subcommand from the arguments or, without any, a line at a time from stdin. */
public final class Sacctmgr implements Command {
    private static final OptionTable<Session> TABLE = new OptionTable<>(
            "sacctmgr",
            """
            [COMMAND]
            Shows and changes accounts, users and QOS. Without a command, reads commands from stdin.

            Commands:
              add ENTITY NAMES [KEY=VALUE...]
              modify ENTITY [where] CONDITIONS set KEY=VALUE...    -1 clears a value; lists take += and -=
              delete ENTITY [where] CONDITIONS
              show ENTITY [[where] CONDITIONS] [format=FIELD[%WIDTH],...] [WithAssoc] [WithCoord] [Tree]
              dump CLUSTER [File=FILE]
              load FILE [clean]

            Entities: account, association, cluster, coordinator, event, problem, qos, tres, user""",
            1,
            List.of(
                    Option.of(
                            "-s, --associations",
                            "Show associations with each account or user",
                            (it, _) -> it.withAssociations = true),
                    Option.of("-i, --immediate", "Make changes without asking", (it, _) -> it.immediate = true),
                    Version.option((it, version) -> it.json = version),
                    Option.of("-n, --noheader", "Leave out the header", (it, _) -> it.header = false),
                    Option.of(
                            "-p, --parsable", "End every value with |", (it, _) -> it.style = Columns.Style.TERMINATED),
                    Option.of("-P, --parsable2", "Put | between values", (it, _) -> it.style = Columns.Style.SEPARATED),
                    Option.of("-Q, --quiet", "Leave out messages that are not errors", (it, _) -> it.quiet = true),
                    Option.of("-r, --readonly", "Refuse to change anything", (it, _) -> it.readOnly = true),
                    Option.ignored("-v, --verbose", "There is nothing more to log"),
                    Version.noYaml()));

    public static final OptionTable<?> OPTIONS = TABLE;

    @Override
    public int run(Shell shell) {
        var session = new Session(shell);
        TABLE.read(shell, session).ifPresent(words -> {
            if (words.isEmpty()) {
                Dialogue.hold(shell, () -> session.finished, line -> attempt(session, line));
            } else {
                attempt(session, words);
            }
        });
        return session.status;
    }

    private static void attempt(Session session, List<String> words) {
        int status = session.shell.run(_ -> {
            run(session, words.getFirst(), words.subList(1, words.size()));
            return 0;
        });
        session.status |= status;
    }

    private static void run(Session session, String verb, List<String> rest) {
        if (Keyword.spells(verb, "a[dd] cr[eate]")) {
            new Add(session, Clauses.of(rest, 1)).run(Entity.of(rest, "add"));
        } else if (Keyword.spells(verb, "m[odify] u[pdate]")) {
            new Modify(session, Clauses.of(rest, 1)).run(Entity.of(rest, "modify"));
        } else if (Keyword.spells(verb, "del[ete] rem[ove]")) {
            new Delete(session, Clauses.of(rest, 1)).run(Entity.of(rest, "delete"));
        } else if (Keyword.spells(verb, "s[how] l[ist]")
                && !rest.isEmpty()
                && Keyword.spells(rest.getFirst(), "e[vents]")) {
            new Events(session, Clauses.of(rest, 1)).run();
        } else if (Keyword.spells(verb, "s[how] l[ist]")) {
            new Show(session, Clauses.of(rest, 1)).run(Entity.of(rest, "list"));
        } else if (Keyword.spells(verb, "du[mp]")) {
            Dump.run(session, Clauses.of(rest, 0));
        } else if (Keyword.spells(verb, "lo[ad]")) {
            Load.run(session, Clauses.of(rest, 0));
        } else if (Keyword.spells(verb, "h[elp] v[ersion]")) {
            var _ = TABLE.read(
                    session.shell.withArguments(
                            List.of(Bytes.ofUtf8(Keyword.spells(verb, "h[elp]") ? "--help" : "--version"))),
                    session);
        } else if (Keyword.spells(verb, "quie[t] verb[ose]")) {
            session.quiet = Keyword.spells(verb, "quie[t]");
        } else if (Keyword.spells(verb, "e[xit] q[uit]")) {
            session.finished = true;
        } else if (Keyword.spells(verb, "ar[chive] cl[ear] rec[onfigure] ro[llup] shutdown")) {
            throw session.shell.error(verb + " is not supported: accounting has no daemon or database of its own", "");
        } else {
            throw Session.failure("invalid keyword: " + verb, "To list the commands: sacctmgr --help");
        }
    }
}
