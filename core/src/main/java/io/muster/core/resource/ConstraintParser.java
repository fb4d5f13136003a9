package io.muster.core.resource;

import io.muster.core.resource.Constraint.Alternative;
import io.muster.core.resource.Constraint.Quota;
import io.muster.core.value.BadInputException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Reads a constraint. Operators apply from left to right, as in Slurm, and a comma means "and". */
final class ConstraintParser {
    private static final int LONGEST = 1024;
    private static final Pattern TOKEN = Pattern.compile("[^\\s&|,*()\\[\\]]+|\\S");

    private final String text;
    private final Deque<String> tokens = new ArrayDeque<>();
    private final List<String> features = new ArrayList<>();
    private final List<Quota> quotas = new ArrayList<>();
    private final List<Predicate<List<String>>> choices = new ArrayList<>();

    ConstraintParser(String text) {
        this.text = text;
    }

    Constraint parse() {
        if (text.length() > LONGEST) {
            throw new BadInputException(
                    "The constraint is over %d characters. Name fewer features.".formatted(LONGEST));
        }
        TOKEN.matcher(text).results().forEach(token -> tokens.add(token.group()));
        Predicate<List<String>> everyNode = expression();
        if (!tokens.isEmpty()) {
            throw malformed();
        }
        List<Alternative> alternatives = choices.isEmpty()
                ? List.of(new Alternative(everyNode, quotas))
                : choices.stream()
                        .map(choice -> new Alternative(everyNode.and(choice), quotas))
                        .toList();
        return new Constraint(text, alternatives, features);
    }

    private Predicate<List<String>> expression() {
        Predicate<List<String>> test = term();
        while (true) {
            if (take("&") || take(",")) {
                test = test.and(term());
            } else if (take("|")) {
                test = test.or(term());
            } else {
                return test;
            }
        }
    }

    private Predicate<List<String>> term() {
        if (take("[")) {
            return bracket();
        }
        Predicate<List<String>> test = operand();
        return quota(test) ? _ -> true : test;
    }

    private Predicate<List<String>> bracket() {
        var members = new ArrayList<Predicate<List<String>>>();
        boolean counted;
        do {
            members.add(operand());
            counted = quota(members.getLast());
        } while (take(counted ? "&" : "|"));
        if (!take("]") || !choices.isEmpty()) {
            throw malformed();
        }
        if (!counted) {
            choices.addAll(members);
        }
        return has -> members.stream().anyMatch(member -> member.test(has));
    }

    private Predicate<List<String>> operand() {
        if (take("(")) {
            Predicate<List<String>> inner = expression();
            if (!take(")")) {
                throw malformed();
            }
            return inner;
        }
        String feature = tokens.poll();
        if (feature == null || "&|,*()[]".contains(feature)) {
            throw malformed();
        }
        features.add(feature);
        return has -> has.contains(feature);
    }

    private boolean quota(Predicate<List<String>> test) {
        if (!take("*")) {
            return false;
        }
        String count = tokens.poll();
        if (count == null || !count.matches("[1-9]\\d{0,6}")) {
            throw malformed();
        }
        quotas.add(new Quota(test, Integer.parseInt(count)));
        return true;
    }

    private boolean take(String token) {
        return token.equals(tokens.peek()) && tokens.poll() != null;
    }

    private BadInputException malformed() {
        return new BadInputException(
                "'%s' is not a constraint. Write it like amd, 'intel&ib', 'intel|amd' or '[rack1|rack2]'."
                        .formatted(text));
    }
}
