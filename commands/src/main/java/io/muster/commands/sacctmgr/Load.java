package io.muster.commands.sacctmgr;

import io.muster.commands.shell.CommandException;
import io.muster.commands.shell.Terminal;
import io.muster.core.account.Account;
import io.muster.core.account.Accounts;
import io.muster.core.account.Association;
import io.muster.core.account.ItemSettings;
import io.muster.core.account.Member;
import io.muster.core.account.Names;
import io.muster.core.account.Qos;
import io.muster.core.account.Revision;
import io.muster.core.value.BadInputException;
import io.muster.core.value.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code sacctmgr load}: adds what Slurm's flat file has and sets what it says, all of it or none. */
final class Load {
    private static final int LARGEST = 32 << 20;
    private static final Pattern LINE = Pattern.compile("(?i)(Cluster|Parent|Account|User|QOS)\\s*-\\s*(\\S.*)");
    private static final String QUOTED = "\"[^\"]*+\"|'[^']*+'";
    private static final Pattern BEFORE_COMMENT = Pattern.compile("(?:" + QUOTED + "|[^#])*+");

    /** A colon ends an option unless it is in quotes, in a time, or before a type of GPU. */
    private static final Pattern OPTION = Pattern.compile("(?i)(?:" + QUOTED + "|gres/gpu:|:(?=\\d)|[^:])++");

    /** What Slurm's dumps hold and Muster has no place for. It is listed, since nobody should have to edit each line. */
    private static final Pattern LACKING = Pattern.compile(
            "(?i)(DefaultWCKey|WCKeys?|\\w*Accrue\\w*|MinPrio\\w*|LimitFactor|UsageThreshold|Comment|Classification)\\s*=.*");

    private static final int MOST_PROBLEMS = 50;

    private final Session session;
    private final Draft draft;
    private final boolean anyCluster;
    private final List<Map.Entry<String, String>> coordinators = new ArrayList<>();
    private final List<String> leftOut = new ArrayList<>();
    private String parent = Account.ROOT;
    private int lineNumber;

    private Load(Session session, Draft draft, boolean anyCluster) {
        this.session = session;
        this.draft = draft;
        this.anyCluster = anyCluster;
    }

    static void run(Session session, Clauses clauses) {
        boolean clean = clauses.flag("clean");
        Optional<List<String>> cluster = clauses.list(Selection.CLUSTERS);
        cluster.ifPresent(session::requireThisCluster);
        List<Clause> files = clauses.take(clause -> clause.bare() || clause.is("F[ile]"));
        clauses.requireNoOtherOption();
        if (files.size() != 1) {
            throw Session.failure(" Give one file to load.", "Write: sacctmgr load FILE");
        }
        String path = files.getFirst().value();
        List<String> lines = read(session, path);
        session.change(" Nothing new added.", draft -> {
            if (clean) {
                draft.before().items().stream()
                        .filter(item -> !(item instanceof Qos))
                        .forEach(draft::remove);
                Accounts.INITIAL.items().stream()
                        .filter(item -> !(item instanceof Qos))
                        .forEach(draft::put);
            }
            new Load(session, draft, cluster.isPresent()).load(path, lines);
        });
    }

    private static List<String> read(Session session, String path) {
        Bytes content;
        try {
            content = session.shell.terminal().readFile(path, 0, LARGEST + 1);
        } catch (Terminal.FileException e) {
            throw Session.failure(" Unable to read \"%s\": %s".formatted(path, e.getMessage()), "");
        }
        String text = content.utf8();
        if (content.size() > LARGEST || text.contains("\0") || text.contains("\uFFFD")) {
            throw Session.failure(
                    " %s is not plain text in UTF-8 of at most 32M. Save it as that.".formatted(path), "");
        }
        return text.replaceFirst("^\uFEFF", "").lines().toList();
    }

    private void load(String path, List<String> lines) {
        boolean any = false;
        var problems = new ArrayList<String>();
        for (int at = 0; at < lines.size() && problems.size() < MOST_PROBLEMS; at++) {
            lineNumber = at + 1;
            String line = BEFORE_COMMENT
                    .matcher(lines.get(at))
                    .results()
                    .findFirst()
                    .orElseThrow()
                    .group()
                    .strip();
            try {
                if (!line.isEmpty()) {
                    any = true;
                    load(line);
                }
            } catch (BadInputException | CommandException e) {
                problems.add(" Problem with line(%d) of %s, so nothing was loaded: %s"
                        .formatted(at + 1, path, String.valueOf(e.getMessage()).strip()));
            }
        }
        missingQos().ifPresent(problems::add);
        if (!problems.isEmpty()) {
            throw Session.failure(String.join("\n", problems), "");
        }
        if (!any) {
            throw Session.failure(" %s has no accounts or users.".formatted(path), "");
        }
        coordinators.forEach(each -> draft.coordinate(each.getKey(), each.getValue(), true));
        List<Revision> revisions = Revision.between(draft.before(), draft.tree().numberedAfter(draft.before()));
        draft.say("For cluster " + session.cluster());
        draft.say(" Adding...", subjects(revisions, each -> each.before() == null));
        draft.say(" Modifying...", subjects(revisions, each -> each.before() != null && each.after() != null));
        draft.say(" Deleting...", subjects(revisions, each -> each.after() == null));
        draft.say(" Not carried over...", leftOut);
    }

    /** Before Slurm 23.11 a dump names QOS and does not describe them. */
    private Optional<String> missingQos() {
        String missing = draft.tree().associations().values().stream()
                .flatMap(each -> Stream.concat(each.qos().stream(), Stream.ofNullable(each.defaultQos())))
                .map(name -> name.replaceFirst("^[+-]", ""))
                .filter(name -> !name.isEmpty() && !draft.tree().qos().containsKey(name))
                .distinct()
                .sorted()
                .collect(Collectors.joining(","));
        return missing.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        " The file names QOS that do not exist, so nothing was loaded. Add them, with their limits: sacctmgr add qos "
                                + missing);
    }

    /** The option, or as much of it as Muster has. */
    private Stream<String> carried(String option) {
        if (LACKING.matcher(option.strip()).matches()) {
            leftOut.add("line %d: %s".formatted(lineNumber, option.strip()));
            return Stream.empty();
        }
        if (!option.strip().matches("(?i)Flags=.*")) {
            return Stream.of(option);
        }
        var kept = new ArrayList<String>();
        for (String flag : Clause.of(option).items()) {
            if (Arrays.stream(Qos.Flag.values()).anyMatch(known -> known.text().equalsIgnoreCase(flag))) {
                kept.add(flag);
            } else {
                leftOut.add("line %d: Flags=%s".formatted(lineNumber, flag));
            }
        }
        return kept.isEmpty() ? Stream.empty() : Stream.of("Flags=" + String.join(",", kept));
    }

    private void load(String line) {
        Matcher form = LINE.matcher(line);
        List<String> words = form.matches()
                ? OPTION.matcher(form.group(2))
                        .results()
                        .map(MatchResult::group)
                        .toList()
                : List.of();
        if (words.isEmpty()) {
            throw new BadInputException("A line starts with Cluster, Parent, Account, User or QOS, a dash and a name.");
        }
        String name = Clause.of(words.getFirst()).toString();
        Clauses options =
                Clauses.of(words.stream().skip(1).flatMap(this::carried).toList(), 0);
        switch (form.group(1).toLowerCase(Locale.ROOT)) {
            case "cluster" -> cluster(name, options);
            case "parent" -> parent = draft.account(Names.lower(name)).name();
            case "account" -> account(Names.lower(name), options);
            case "user" -> user(Names.exact(name), options);
            default ->
                draft.put(options.settings(ItemSettings.OF_QOS)
                        .applyTo(draft.tree().qos().getOrDefault(Names.lower(name), Qos.of(Names.lower(name), 0))));
        }
        options.requireNoOtherOption();
    }

    private void cluster(String name, Clauses options) {
        if (!anyCluster && !session.isThisCluster(name)) {
            throw new BadInputException(
                    "The file is for cluster %s. To load it here, add Cluster=%s.".formatted(name, session.cluster()));
        }
        associate(draft.tree().root().key(), null, options);
    }

    private void account(String name, Clauses options) {
        Account old = draft.tree().accounts().getOrDefault(name, Account.of(name, parent));
        draft.put(options.settings(ItemSettings.OF_ACCOUNT).applyTo(old));
        associate(Association.Key.of(name), name.equals(Account.ROOT) ? null : parent, options);
    }

    private void user(String name, Clauses options) {
        Member old = draft.tree().members().getOrDefault(name, Member.of(name));
        draft.put(options.settings(ItemSettings.OF_MEMBER)
                .applyTo(old.defaultAccount() == null ? old.withDefaultAccount(parent) : old));
        Selection.lower(options.list("Coo[rdinator]"))
                .orElse(List.of())
                .forEach(account -> coordinators.add(Map.entry(account, name)));
        associate(
                new Association.Key(
                        parent,
                        name,
                        options.value(Selection.PARTITIONS).map(Names::exact).orElse("")),
                null,
                options);
    }

    private void associate(Association.Key key, @Nullable String above, Clauses options) {
        Association old = draft.tree().associations().getOrDefault(key, Association.of(key, 0, above));
        draft.put(options.settings(ItemSettings.OF_ASSOCIATION).applyTo(old.withParent(above)));
    }

    private static List<String> subjects(List<Revision> revisions, Predicate<Revision> wanted) {
        return revisions.stream()
                .filter(wanted)
                .map(each -> each.item().subject())
                .toList();
    }
}
