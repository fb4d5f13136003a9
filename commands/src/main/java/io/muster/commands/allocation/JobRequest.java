package io.muster.commands.allocation;

import io.muster.commands.shell.CommandException;
import io.muster.commands.shell.Invocation;
import io.muster.commands.shell.Shell;
import io.muster.commands.text.Texts;
import io.muster.commands.text.Times;
import io.muster.core.api.ErrorCode;
import io.muster.core.api.Refusal;
import io.muster.core.api.Reply;
import io.muster.core.api.Request;
import io.muster.core.job.Batch;
import io.muster.core.job.Holder;
import io.muster.core.job.JobId;
import io.muster.core.job.JobSpec;
import io.muster.core.job.Origin;
import io.muster.core.job.Payload;
import io.muster.core.node.Partition;
import io.muster.core.user.Caller;
import io.muster.core.user.Identity;
import io.muster.core.user.UserDirectory;
import io.muster.core.value.Bytes;
import io.muster.core.value.IndexSet;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A job made from its options, ready to be queued. */
public final class JobRequest {
    private final JobOptions options;
    private final Request.Submit request;

    private JobRequest(JobOptions options, Request.Submit request) {
        this.options = options;
        this.request = request;
    }

    /** A job with no script, which lasts as long as its holder. */
    public static JobRequest heldBy(Holder holder, JobOptions options) {
        options.spec.holder(holder).requeue(false);
        return of(options, new Payload(Bytes.EMPTY, Bytes.EMPTY, Bytes.EMPTY), null, 0);
    }

    public static JobRequest of(JobOptions options, Payload payload, @Nullable IndexSet tasks, int throttle) {
        Invocation invocation = options.shell.invocation();
        Batch batch = options.batch.limits(options.limits()).build();
        for (String path : Arrays.asList(batch.workDir(), batch.input(), batch.output(), batch.error())) {
            if (path != null && path.indexOf(Values.UNDECODABLE) >= 0) {
                throw options.error(
                        "The path %s is not valid UTF-8".formatted(Texts.printable(path)),
                        "Rename it, or save the script as UTF-8.");
            }
        }
        JobSpec spec =
                options.spec.resources(options.settledResources()).batch(batch).build();
        if (spec.deepGpuCheck()
                && !spec.resources().wantsGpus()
                && !spec.resources().exclusive()) {
            throw options.error("--gpu-check=deep needs GPUs", "Ask for some with --gpus, or leave it out.");
        }
        Caller caller = invocation.caller();
        var origin = new Origin(
                caller.user(),
                caller.group(),
                options.shell.cluster().about().host(),
                invocation.session(),
                invocation.folder(),
                Values.spaced(invocation.name(), invocation.arguments()),
                invocation.requestId(),
                List.copyOf(options.warnings));
        return new JobRequest(
                options, new Request.Submit(spec, options.gate, tasks, throttle, origin, payload, runAs(options)));
    }

    public Request.Submit request() {
        return request;
    }

    /** Queues the job and shows its warnings. The same run of a command always gets the same job. */
    public JobId send() {
        Shell shell = options.shell;
        return switch (shell.cluster().request(shell.caller(), request)) {
            case Reply.Submitted(var job, var warnings) -> {
                warnings.forEach(options::warn);
                yield job;
            }
            case Reply.Refused(var refusal) -> throw refusedByCluster(refusal);
            case Reply other -> throw new IllegalStateException("not an answer to a submission: " + other);
        };
    }

    /** Prints when and where the job would start, and returns the exit status. */
    public int estimate() {
        Shell shell = options.shell;
        return switch (shell.cluster().estimate(shell.caller(), request)) {
            case Reply.Estimate(var job, var start, var partition, var allocation) -> {
                options.warnings.forEach(warning -> shell.hint("warning: " + warning));
                shell.errorLine("%s: Job %s to start at %s using %d processors on nodes %s in partition %s"
                        .formatted(
                                options.client.command(),
                                job,
                                Times.of(shell).format(start),
                                allocation.totals().cpus(),
                                allocation.nodeList(),
                                partition));
                yield 0;
            }
            case Reply.NoStart(var job, var reason, var cause) -> {
                // Scripts take the exit status for whether a submission would be accepted, and this one would be.
                shell.errorLine("%s: Job %s would be accepted, but not start (%s). %s"
                        .formatted(options.client.command(), job, reason, cause));
                yield 0;
            }
            case Reply.Refused(var refusal) ->
                throw new CommandException(
                        1, "allocation failure: " + refusal.code().text(), refusal.advice());
            case Reply other -> throw new IllegalStateException("not an answer to an estimate: " + other);
        };
    }

    private CommandException refusedByCluster(Refusal refusal) {
        if (options.ownWords != null) {
            return options.ownWords.apply(refusal);
        }
        CommandException plain = options.refused(refusal);
        return Optional.ofNullable(refusal.limit())
                .or(() -> preface(refusal.code()))
                .map(line -> new CommandException(
                        1, options.client.command() + ": error: " + line + "\n" + plain.getMessage(), plain.advice()))
                .orElse(plain);
    }

    /** The line that Slurm prints before some refusals. */
    private Optional<String> preface(ErrorCode code) {
        if (code != ErrorCode.INVALID_PARTITION) {
            return code.preface();
        }
        List<String> known = options.shell.cluster().partitions().stream()
                .map(Partition::name)
                .toList();
        return request.spec().partitions().stream()
                .filter(name -> !known.contains(name))
                .findFirst()
                .map(name -> "invalid partition specified: " + Texts.printable(name));
    }

    private static @Nullable Caller runAs(JobOptions options) {
        Shell shell = options.shell;
        Caller owner = shell.caller();
        String user = options.user;
        if (user != null) {
            UserDirectory.Login login =
                    shell.users().user(user).orElseThrow(() -> unknown(options, "uid", "user " + user));
            owner = new Caller(
                    login.user(),
                    login.group(),
                    login.groups().stream().map(Identity::name).toList());
        }
        String group = options.group;
        if (group != null) {
            owner = new Caller(
                    owner.user(),
                    shell.users().group(group).orElseThrow(() -> unknown(options, "gid", "group " + group)),
                    owner.groups());
        }
        return owner.by(shell.caller().way()).equals(shell.caller()) ? null : owner;
    }

    private static CommandException unknown(JobOptions options, String option, String what) {
        return new CommandException(
                SharedTable.BAD_OPTION,
                "%s: error: Invalid --%s specification".formatted(options.client.command(), option),
                "There is no " + what + ".");
    }
}
