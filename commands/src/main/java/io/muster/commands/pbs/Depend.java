package io.muster.commands.pbs;

import static java.util.Objects.requireNonNullElse;

import io.muster.commands.shell.Shell;
import io.muster.commands.text.Texts;
import io.muster.core.api.JobAction;
import io.muster.core.api.JobChange;
import io.muster.core.job.Condition;
import io.muster.core.job.Dependency;
import io.muster.core.job.Job;
import io.muster.core.job.JobId;
import io.muster.core.job.JobRef;
import io.muster.core.job.Pbs;
import io.muster.core.value.BadInputException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The value of {@code -W depend}.
 *
 * @param before the jobs that are to wait for this one, each with the kind of its wait
 * @param awaited {@code on:N}
 */
record Depend(Dependency after, List<Follower> before, int awaited) {
    static final Depend NONE = new Depend(Dependency.NONE, List.of(), 0);

    record Follower(PbsId job, Condition.Kind kind) {}

    /** Every job that it names must be known. */
    static Depend parse(Shell shell, String text) {
        var after = new LinkedHashSet<Condition>();
        var before = new ArrayList<Follower>();
        int awaited = 0;
        for (String clause : Texts.list(text)) {
            List<String> words = List.of(clause.split(":(?![^\\[]*])", -1));
            if (words.size() == 1 || words.contains("")) {
                throw new BadInputException(
                        "'%s' lacks a job id; was a shell variable empty? Write it like depend=afterok:12."
                                .formatted(clause));
            }
            String type = PbsOptions.matching(
                    words.getFirst(),
                    "on|(after|before)(ok|notok|any)?",
                    "after, afterok, afternotok, afterany, the same with before, or on");
            if (type.equals("on")) {
                awaited = Texts.count(words.getLast(), 1);
                continue;
            }
            var kind = Condition.Kind.valueOf(type.replace("before", "after").toUpperCase(Locale.ROOT));
            for (String word : words.subList(1, words.size())) {
                PbsId id = PbsId.parse(shell, word);
                var _ = id.find(shell);
                if (type.startsWith("after")) {
                    after.add(condition(kind, id.ref()));
                } else {
                    before.add(new Follower(id, kind));
                }
            }
        }
        return new Depend(new Dependency(List.copyOf(after), false), before, awaited);
    }

    /** As qstat shows it. */
    static String text(Job job, String server) {
        Pbs pbs = requireNonNullElse(job.spec().pbs(), Pbs.DEFAULT);
        Stream<String> conditions = job.gate().dependency().conditions().stream()
                .map(condition -> {
                    JobRef parent = condition.parent();
                    String kind = condition.kind().name().toLowerCase(Locale.ROOT);
                    return parent == null
                            ? kind
                            : kind + ":" + new PbsId(parent, condition.wholeArray() || parent.tasks() != null, server);
                });
        return Stream.concat(conditions, Stream.of("on:" + pbs.awaited()).filter(_ -> pbs.awaited() > 0))
                .collect(Collectors.joining(","));
    }

    /** Has the jobs named by {@code before} wait for this one. */
    void precede(Shell shell, JobId job) {
        for (Follower follower : before) {
            JobCommand.control(
                    shell,
                    follower.job,
                    new JobAction.Update(List.of(new JobChange.Precede(condition(follower.kind, JobRef.of(job))))));
        }
    }

    private static Condition condition(Condition.Kind kind, JobRef parent) {
        return new Condition(kind, parent, 0, false, null, false);
    }
}
