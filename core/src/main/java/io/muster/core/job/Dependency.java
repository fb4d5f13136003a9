package io.muster.core.job;

import static java.util.stream.Collectors.joining;

import io.muster.core.value.BadInputException;
import io.muster.core.value.HostList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The conditions that a job still waits for; one that is met drops out.
 *
 * @param any one condition is enough, where otherwise all are needed
 */
public record Dependency(List<Condition> conditions, boolean any) {
    public static final Dependency NONE = new Dependency(List.of(), false);

    private static final Pattern PARENT = Pattern.compile("([^+]+)(?:\\+(\\d{1,7}))?");
    private static final String FORMS = "Write it like afterok:12, afterany:12:13 or singleton.";

    /** Reads the value of {@code --dependency}; an empty one is {@link #NONE}. */
    public static Dependency parse(String text) {
        String plain = text.strip().replaceAll("\\((unfulfilled|failed)\\)", "");
        if (plain.isEmpty() || plain.equals("0")) {
            return NONE;
        }
        boolean any = plain.contains("?");
        List<String> clauses = HostList.items(plain);
        if (any && clauses.size() > 1) {
            throw new BadInputException(
                    "'%s' mixes ',' (all of them) with '?' (any of them). Use one or the other.".formatted(text));
        }
        var conditions = new LinkedHashSet<Condition>();
        for (String clause : any ? List.of(plain.split("\\?", -1)) : clauses) {
            conditions.addAll(parseClause(clause));
        }
        return new Dependency(List.copyOf(conditions), any);
    }

    private static List<Condition> parseClause(String clause) {
        if (clause.equalsIgnoreCase("singleton")) {
            return List.of(new Condition(Condition.Kind.SINGLETON, null, 0, false, null, false));
        }
        List<String> words = List.of((clause.matches("\\d.*") ? "afterany:" + clause : clause).split(":", -1));
        Condition.Kind kind = switch (words.getFirst().toLowerCase(Locale.ROOT)) {
            case "after" -> Condition.Kind.AFTER;
            case "afterany", "afterburstbuffer" -> Condition.Kind.AFTERANY;
            case "afterok" -> Condition.Kind.AFTEROK;
            case "afternotok" -> Condition.Kind.AFTERNOTOK;
            case "aftercorr" -> Condition.Kind.AFTERCORR;
            default ->
                throw new BadInputException("'%s' is not a kind of dependency. %s".formatted(words.getFirst(), FORMS));
        };
        if (words.size() == 1 || words.contains("")) {
            throw new BadInputException("'%s' lacks a job id; was a shell variable empty? %s".formatted(clause, FORMS));
        }
        return words.stream().skip(1).map(word -> parseParent(kind, word)).toList();
    }

    private static Condition parseParent(Condition.Kind kind, String word) {
        Matcher form = PARENT.matcher(word);
        if (!form.matches() || (form.group(2) != null && kind != Condition.Kind.AFTER)) {
            throw new BadInputException("'%s' is not a job id; only 'after' takes +MINUTES. %s".formatted(word, FORMS));
        }
        int delay = form.group(2) == null ? 0 : Integer.parseInt(form.group(2));
        return new Condition(kind, JobRef.parse(form.group(1)), delay, false, null, false);
    }

    public boolean met() {
        return conditions.isEmpty();
    }

    /** Whether it can never be met. */
    public boolean broken() {
        return any
                ? !met() && conditions.stream().allMatch(Condition::failed)
                : conditions.stream().anyMatch(Condition::failed);
    }

    /** As squeue shows it: {@code afterok:12(unfulfilled)}. */
    @Override
    public String toString() {
        return conditions.stream()
                .map(condition -> condition + (condition.failed() ? "(failed)" : "(unfulfilled)"))
                .collect(joining(any ? "?" : ","));
    }
}
