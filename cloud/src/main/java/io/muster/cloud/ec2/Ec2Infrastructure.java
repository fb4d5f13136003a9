package io.muster.cloud.ec2;

import io.muster.cloud.CloudException;
import io.muster.cloud.aws.AwsErrors;
import io.muster.cloud.head.Depot;
import io.muster.cloud.head.Finding;
import io.muster.cloud.head.Infrastructure;
import io.muster.cloud.head.LogStream;
import io.muster.cloud.head.Member;
import io.muster.cloud.head.Notebook;
import io.muster.cloud.head.Step;
import io.muster.cloud.logs.LogArchive;
import io.muster.core.cloud.Answer;
import io.muster.core.head.Design;
import io.muster.core.head.Draft;
import io.muster.core.head.Storage;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import software.amazon.awssdk.core.exception.SdkException;

/** A whole cluster in one region of one account: which parts are made and removed, and in what order. */
public final class Ec2Infrastructure implements Infrastructure {
    /** A controller that launched with a new profile at once would be refused, and pause the group. No call tells when it may. */
    private static final Duration SPREAD_OF_PROFILES = Duration.ofSeconds(20);

    private final Parts parts;

    public Ec2Infrastructure(Design design, Notebook notebook) {
        parts = Parts.open(design, notebook);
    }

    @Override
    public List<Finding> check() {
        return ask(new Inspection(parts)::run);
    }

    /** Permissions come early, since EC2 learns of them only after a while. */
    @Override
    public List<Step> foundations() {
        var steps = new ArrayList<>(List.of(
                step("Make the bucket", () -> {
                    parts.account().note();
                    parts.staging().make();
                }),
                step("Make the roles", () -> {
                    if (parts.roles().make() && parts.head().find().isPresent()) {
                        parts.estate().notebook().say("Waiting for EC2 to know the new profiles");
                        Thread.sleep(SPREAD_OF_PROFILES);
                    }
                    parts.roles().namedRole(parts.estate().settings().machine()).ifPresent(parts.staging()::admit);
                }),
                step("Make the security groups", parts.firewalls()::make)));
        if (parts.logs().settings().isPresent()) {
            steps.add(step("Make the log group", parts.logs()::make));
        }
        if (!parts.placements().wanting().isEmpty()) {
            steps.add(step("Make the placement groups", parts.placements()::make));
        }
        parts.estate().design().storage().stream()
                .filter(Storage::isNew)
                .forEach(storage -> steps.add(step("Make storage " + storage.name(), () -> make(storage))));
        return steps;
    }

    @Override
    public Depot depot() {
        return parts.staging().depot();
    }

    @Override
    public List<Step> headUp(String userData) {
        var steps = new ArrayList<>(
                List.of(step("Start the head node", () -> parts.head().up(userData))));
        if (parts.address().isWanted()) {
            steps.add(step(
                    "Give it the elastic IP",
                    () -> parts.address().give(parts.head().require())));
        }
        if (!parts.estate().storage(Storage.Kind.DISK).isEmpty()) {
            steps.add(step(
                    "Attach the disks",
                    () -> parts.disks().attachAll(parts.head().require())));
        }
        return steps;
    }

    @Override
    public String locate(Storage storage) {
        return ask(() -> switch (storage.kind()) {
            case DISK -> parts.disks().devices(storage, parts.head().require());
            case EFS -> parts.efs().source(storage);
            case LUSTRE, NFS -> parts.fsx().source(storage);
        });
    }

    @Override
    public void resolve(Draft file) {
        var _ = ask(() -> {
            new Resolution(parts).writeInto(file);
            return file;
        });
    }

    @Override
    public List<Step> headDown() {
        return List.of(step("Stop the head node", parts.head()::down));
    }

    @Override
    public List<Step> headRemoval() {
        return List.of(step("Terminate the head node", parts.head()::remove));
    }

    /** What costs money goes first. */
    @Override
    public List<Step> removal() {
        return List.of(
                step("Wait for the nodes to go", parts.members()::endNodes),
                step("Release the elastic IP", parts.address()::remove),
                step("Remove the disks", parts.disks()::remove),
                step("Remove the file systems and security groups", () -> {
                    parts.efs().remove();
                    parts.firewalls().remove(parts.fsx().remove());
                }),
                step("Remove the placement groups", parts.placements()::remove),
                step("Remove the roles", parts.roles()::remove),
                step("Remove the bucket", parts.staging()::remove),
                step("Remove or keep the log group", () -> {
                    parts.logs().remove();
                    parts.account().forget();
                }));
    }

    @Override
    public List<Member> members() {
        return ask(parts.members()::all);
    }

    @Override
    public List<String> connect(String user, List<String> arguments) {
        return ask(() -> new Connection(parts.estate(), parts.head().require()).commandLine(user, arguments));
    }

    @Override
    public String console() {
        return ask(parts.head()::console);
    }

    @Override
    public List<LogStream> logStreams() {
        return ask(() -> parts.logs().read(LogArchive::streams));
    }

    @Override
    public List<LogStream.Event> logEvents(String stream, Instant from, Instant until) {
        return ask(() -> parts.logs().read(archive -> archive.events(stream, from, until)));
    }

    @Override
    public void close() {
        parts.close();
    }

    private void make(Storage storage) throws InterruptedException {
        switch (storage.kind()) {
            case DISK -> parts.disks().make(storage);
            case EFS -> parts.efs().make(storage);
            case LUSTRE -> parts.fsx().make(storage);
            case NFS -> throw new IllegalArgumentException("No NFS server is ever new");
        }
    }

    private Step step(String title, Step.Action action) {
        return new Step(title, () -> {
            try {
                parts.account().confirm();
                action.run();
            } catch (SdkException e) {
                throw new CloudException(AwsErrors.failureOf(e));
            } catch (Unfit e) {
                throw new CloudException(e.failure());
            }
        });
    }

    private <T> T ask(Supplier<T> question) {
        Answer<T> reply = Ec2Provider.answer(() -> {
            parts.account().confirm();
            return question.get();
        });
        return switch (reply) {
            case Answer.Given<T>(var answer) -> answer;
            case Answer.Failed<T>(var failure) -> throw new CloudException(failure);
        };
    }
}
