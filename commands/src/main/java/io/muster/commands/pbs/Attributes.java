package io.muster.commands.pbs;

import io.muster.commands.allocation.Values;
import io.muster.commands.shell.Shell;
import io.muster.commands.text.Texts;
import io.muster.core.job.MailEvent;
import io.muster.core.job.Pbs;
import io.muster.core.value.BadInputException;
import io.muster.core.value.IndexSet;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the options of qsub, qalter or {@code #PBS} lines have said so far. Null stands for one that was not given. */
final class Attributes {
    private static final Pattern ARRAY = Pattern.compile("((\\d{1,9})-(\\d{1,9})(?::\\d{1,9})?)(?:%(\\d{1,9}))?");
    private static final Pattern NEXT_ATTRIBUTE = Pattern.compile(",\\s*(?=\\w+=)");
    private static final Pattern STAGED = Pattern.compile("([^@]+)@([^:]+):(.+)");
    private static final int HIGHEST_PRIORITY = 1023;

    final Shell shell;
    final List<String> warnings;
    final ResourceList resources;

    /** The edits to what only PBS jobs have, which qalter makes to a job's own and qsub to the defaults. */
    final List<UnaryOperator<Pbs>> edits = new ArrayList<>();

    /** Items of {@code -v}, one char to a byte. */
    final List<String> variables = new ArrayList<>();

    @Nullable
    String name;

    @Nullable
    String queue;

    @Nullable
    String account;

    @Nullable
    String project;

    @Nullable
    String output;

    @Nullable
    String error;

    @Nullable
    String mailUsers;

    @Nullable
    String user;

    @Nullable
    String group;

    @Nullable
    String prefix;

    @Nullable
    String holds;

    @Nullable
    String array;

    @Nullable
    List<MailEvent> mailEvents;

    @Nullable
    Integer nice;

    @Nullable
    Integer umask;

    @Nullable
    Integer throttle;

    @Nullable
    Boolean rerunnable;

    @Nullable
    Instant begin;

    @Nullable
    Depend depend;

    boolean exportAll;
    boolean block;
    boolean interactive;
    boolean silent;

    Attributes(Shell shell, List<String> warnings) {
        this.shell = shell;
        this.warnings = warnings;
        this.resources = new ResourceList(shell, warnings);
    }

    Pbs edited(Pbs start) {
        Pbs pbs = start;
        for (UnaryOperator<Pbs> edit : edits) {
            pbs = edit.apply(pbs);
        }
        return pbs;
    }

    /** The server is passed over, since scripts bring the name of the one that they were written for. */
    void destination(String value) {
        String named = value.replaceFirst("@.*", "");
        queue = named.isEmpty() ? null : named;
    }

    void account(String value) {
        account = PbsOptions.matching(value, ".+", "an account's name");
        edits.add(pbs -> pbs.withAccount(value));
    }

    void priority(String value) {
        int priority = Texts.count(value, -HIGHEST_PRIORITY - 1);
        if (priority > HIGHEST_PRIORITY) {
            throw new BadInputException("A priority is from -1024 to 1023.");
        }
        boolean mayRaise = PbsOptions.administrator(shell);
        if (priority > 0 && !mayRaise) {
            warnings.add("-p %d counts as 0: only an administrator raises a job's priority.".formatted(priority));
        }
        nice = priority > 0 && !mayRaise ? 0 : -priority;
        edits.add(pbs -> pbs.withPriority(priority));
    }

    void mail(String value) {
        PbsOptions.matching(value, "n|[abej]*[abe][abej]*", "n, or some of a, b and e, with j for each subjob");
        mailEvents = mailEvents(value);
        edits.add(pbs -> pbs.withMailPoints(value));
    }

    static List<MailEvent> mailEvents(String points) {
        return Stream.of(MailEvent.BEGIN, MailEvent.END, MailEvent.FAIL, MailEvent.ARRAY_TASKS)
                .filter(event -> points.contains(
                        switch (event) {
                            case BEGIN -> "b";
                            case END -> "e";
                            case FAIL -> "a";
                            default -> "j";
                        }))
                .toList();
    }

    void array(String value) {
        Matcher form = ARRAY.matcher(value);
        if (!form.matches() || Integer.parseInt(form.group(2)) >= Integer.parseInt(form.group(3))) {
            throw new BadInputException(
                    "'%s' is not one rising range. Write it like 1-10, 0-99:2 or 1-100%%5.".formatted(value));
        }
        var _ = IndexSet.parse(form.group(1));
        array = form.group(1);
        throttle = form.group(4) == null ? throttle : Integer.valueOf(form.group(4));
    }

    /** A list of shells is one for each host, and the first stands for all. */
    void loginShell(String value) {
        String path = PbsOptions.matching(value.replaceFirst("[@,].*", ""), "/.+", "a whole path, like /bin/bash");
        edits.add(pbs -> pbs.withShell(path));
    }

    void letters(String value, String form, String wanted, BiFunction<Pbs, String, Pbs> edit) {
        PbsOptions.matching(value, form, wanted);
        edits.add(pbs -> edit.apply(pbs, value));
    }

    /** {@code -W}. */
    void more(String list) {
        for (String item : NEXT_ATTRIBUTE.split(list, -1)) {
            Map.Entry<String, String> pair = Items.pair(item);
            more(pair.getKey(), pair.getValue().replaceAll("^([\"'])(.*)\\1$", "$2"));
        }
    }

    private void more(String attribute, String value) {
        switch (attribute) {
            case "depend" -> depend = Depend.parse(shell, value);
            case "block" ->
                block = PbsOptions.matching(value, "(?i)true|false", "block=true")
                        .equalsIgnoreCase("true");
            case "umask" -> umask = Integer.parseInt(PbsOptions.matching(value, "0?[0-7]{1,3}", "it like 022"), 8);
            case "group_list" -> group = value.replaceFirst("[@,].*", "");
            case "max_run_subjobs" -> throttle = Texts.count(value, 0);
            case "sandbox" ->
                letters(
                        value,
                        "(?i)PRIVATE|HOME",
                        "PRIVATE or HOME",
                        (pbs, word) -> pbs.withSandbox(word.equalsIgnoreCase("PRIVATE")));
            case "stagein", "stageout" -> {
                List<Pbs.Staged> files =
                        Texts.list(value).stream().map(this::staged).toList();
                edits.add(pbs -> attribute.equals("stagein") ? pbs.withStageIn(files) : pbs.withStageOut(files));
            }
            default ->
                throw new BadInputException(
                        "%s is not supported. -W takes depend, block, umask, group_list, max_run_subjobs, sandbox, stagein and stageout."
                                .formatted(attribute));
        }
    }

    private Pbs.Staged staged(String item) {
        Matcher form = STAGED.matcher(item);
        if (!form.matches()) {
            throw new BadInputException("'%s' is not PATH_IN_JOB@HOST:PATH.".formatted(item));
        }
        return new Pbs.Staged(form.group(1), form.group(2), Values.absolute(shell, form.group(3)));
    }
}
