package io.muster.agent.step;

import static java.util.Objects.requireNonNull;

import io.muster.agent.Scratch;
import io.muster.core.job.Attempt;
import io.muster.core.job.Status;
import io.muster.core.job.Verdict;
import io.muster.core.session.SessionApp;
import io.muster.core.step.JobCredential;
import io.muster.core.value.Bytes;
import io.muster.protocol.Order;
import io.muster.protocol.PeerReply;
import io.muster.protocol.PeerRequest;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One attempt on one node. It lets in the calls that bear the attempt's seal. */
final class Room implements Network.Answerer {
    private static final Logger LOG = LoggerFactory.getLogger(Room.class);

    private final Order.Launch launch;
    private final PartHost parts;
    /** Null on all but the job's first node. */
    private final @Nullable Supplier<JobSteps> stepsSource;
    /** Made when first needed, since most jobs run no step. */
    private @Nullable JobSteps steps;

    private @Nullable Verdict verdict;

    Room(Order.Launch launch, PartHost parts, @Nullable Supplier<JobSteps> stepsSource) {
        this.launch = launch;
        this.parts = parts;
        this.stepsSource = stepsSource;
    }

    /** Ends a call with a last word. */
    static Network.Callee dismiss(Line<PeerReply> line, PeerReply why) {
        line.send(why);
        line.close();
        return Network.Callee.DEAF;
    }

    Attempt attempt() {
        return launch.job().attempt();
    }

    JobCredential credential() {
        return launch.credential();
    }

    boolean ending() {
        return verdict != null;
    }

    Optional<JobSteps> steps() {
        return Optional.ofNullable(steps);
    }

    /** Takes up the steps that an earlier agent left. */
    void recover() {
        try {
            var _ = openSteps();
        } catch (UncheckedIOException e) {
            LOG.error("Cannot read the steps of job {}", attempt().job(), e);
        }
    }

    @Override
    public Network.Callee answer(PeerRequest.Open open, Line<PeerReply> line) {
        if (!sealed(open.seal())) {
            LOG.warn(
                    "Denied a call about job {} that did not bear its credential",
                    attempt().job());
            return dismiss(
                    line,
                    new PeerReply.Denied("%s was not shown the credential of job %s."
                            .formatted(open.node(), attempt().job())));
        }
        if (stepsSource == null && !(open.purpose() instanceof PeerRequest.RunPart)) {
            return dismiss(
                    line,
                    new PeerReply.Denied("%s is not the first node of job %s."
                            .formatted(open.node(), attempt().job())));
        }
        try {
            return switch (open.purpose()) {
                case PeerRequest.RunPart part -> parts.answer(part, line);
                case PeerRequest.RunStep step -> openSteps().answer(step, line);
                case PeerRequest.MeasureJob _ -> openSteps().measure(line);
            };
        } catch (RuntimeException e) {
            LOG.error("Cannot take a call about job {}", attempt().job(), e);
            return dismiss(line, new PeerReply.Denied("%s cannot serve the step: %s".formatted(open.node(), e)));
        }
    }

    /** Nothing without the seal. */
    Optional<TunnelServer.Target> session(Bytes seal) {
        return sealed(seal)
                ? Optional.of(new TunnelServer.Target(
                        Path.of(Scratch.path(launch), SessionApp.SOCKET),
                        credential().user().id()))
                : Optional.empty();
    }

    void stopping(Verdict why) {
        if (verdict == null) {
            verdict = why;
            parts.stopping();
            steps().ifPresent(open -> open.stopping(why));
        }
    }

    void vacate(Runnable done) {
        stopping(Verdict.of(Status.CANCELLED));
        if (steps == null) {
            done.run();
        } else {
            steps.vacate(done);
        }
    }

    void close() {
        parts.close();
        steps().ifPresent(JobSteps::close);
    }

    private boolean sealed(@Nullable Bytes seal) {
        return seal != null && MessageDigest.isEqual(credential().seal().toArray(), seal.toArray());
    }

    private JobSteps openSteps() {
        if (steps == null) {
            steps = requireNonNull(stepsSource).get();
            steps.resume();
            if (verdict != null) {
                steps.stopping(verdict);
            }
        }
        return steps;
    }
}
