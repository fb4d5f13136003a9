package io.muster.commands.sacctmgr;

import io.muster.commands.shell.CommandException;
import io.muster.core.value.Keyword;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** What a subcommand works on. */
enum Entity {
    ACCOUNT("acc[ounts] acct"),
    ASSOCIATION("as[sociations]"),
    CLUSTER("cl[usters]"),
    COORDINATOR("coo[rdinators]"),
    PROBLEM("p[roblems]"),
    QOS("q[os]"),
    TRES("tre[s]"),
    USER("u[sers]");

    private static final Map<String, String> LACKING = Map.of(
            "con[figuration]", "see scontrol show config",
            "e[vents]", "events can only be shown",
            "f[ederations]", "there is one cluster",
            "j[obs]", "use scontrol update on a job that has not ended",
            "rese[rvations]", "see scontrol show reservation",
            "reso[urces]", "declare licences in cluster.yaml",
            "run[awayjobs]", "accounting cannot lose track of a job, since it reads the queue's own records",
            "s[tats]", "accounting has no daemon of its own",
            "tra[nsactions] txn", "see muster audit",
            "w[ckeys]", "a job may give any --wckey");

    private final String names;

    Entity(String names) {
        this.names = names;
    }

    /** The one that the first word names. */
    static Entity of(List<String> words, String verb) {
        String word = words.isEmpty() ? "" : words.getFirst();
        LACKING.forEach((names, why) -> {
            if (Keyword.spells(word, names)) {
                throw Session.failure("sacctmgr: error: %s is not supported: %s".formatted(word, why), "");
            }
        });
        return Arrays.stream(values())
                .filter(entity -> Keyword.spells(word, entity.names))
                .findFirst()
                .orElseThrow(() -> invalid(verb, "To list the entities: sacctmgr --help"));
    }

    static CommandException invalid(String verb, String advice) {
        return Session.failure("No valid entity in %s command".formatted(verb), advice);
    }
}
