package io.muster.app.clusters;

import io.muster.app.Folders;
import io.muster.app.clusters.Mailbox.Wish;
import io.muster.cloud.CloudException;
import io.muster.cloud.head.Finding;
import io.muster.cloud.head.Infrastructure;
import io.muster.cloud.head.LogStream;
import io.muster.cloud.head.Member;
import io.muster.cloud.head.Step;
import io.muster.config.importing.MachineType;
import io.muster.controller.BootServer;
import io.muster.core.cloud.Group;
import io.muster.core.cloud.Venue;
import io.muster.core.head.Design;
import io.muster.core.head.Head;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A cluster whose head is a machine in a cloud. */
final class RentedHosting implements Hosting {
    /** The notes of this class. The digest is that of the Muster in the depot. */
    private static final String DIGEST = "head.digest";

    /** A head that has answered may hold users' files, so it is never replaced unasked. */
    private static final String ANSWERED = "head.answered";

    private static final String STILLBORN = "head.stillborn";
    private static final String DOWN = "head.down";

    /** It allows for two clocks that differ. */
    private static final Duration LONGEST_SILENCE = Duration.ofMinutes(5);

    private final Ledger ledger;
    private final Submission configuration;
    private final Design design;
    private final Outside outside;
    private final Infrastructure cloud;

    RentedHosting(Ledger ledger, Submission configuration, Design design, Outside outside) {
        this.ledger = ledger;
        this.configuration = configuration;
        this.design = design;
        this.outside = outside;
        cloud = outside.cloud(design, ledger);
    }

    /** A head gets this very Muster, with its programs in C and its Java runtime. */
    @Override
    public List<Finding> check() {
        String own = System.getProperty("os.arch").replace("amd64", "x86_64").replace("aarch64", "arm64");
        Stream<Finding> foreign = design.head().types().stream()
                .flatMap(type -> MachineType.find(design.head().provider(), type).stream())
                .filter(type ->
                        !type.architecture().equals(own) && ledger.get(DIGEST).isEmpty())
                .map(type -> new Finding(
                        Finding.Level.ERROR,
                        "ArchitectureValidator",
                        "The head's type %s is %s, but the Muster that it would get from here is for %s. Choose types for %3$s, or run this on an %2$s machine."
                                .formatted(type.name(), type.architecture(), own)));
        return Stream.concat(foreign, cloud.check().stream()).toList();
    }

    @Override
    public List<Phase> start() {
        return List.of(
                this::replacement,
                cloud::foundations,
                Phase.of("Pack Muster and its runtime for the head", this::stage),
                this::headUp,
                Phase.of("Wait for the head to start the controller", this::awaitStart));
    }

    @Override
    public List<Phase> update() {
        return List.of(
                cloud::foundations,
                this::headUp,
                Phase.of("Have the head apply the configuration", () -> instruct(Wish.UPDATE)));
    }

    @Override
    public List<Phase> fleet(boolean stopped) {
        return stopped
                ? List.of(
                        Phase.of("Have the head close the partitions", () -> instruct(Wish.STOP_FLEET)),
                        Phase.of("End the nodes", () -> new Sweep(ledger, outside).run(false)))
                : List.of(Phase.of("Have the head open the partitions", () -> instruct(Wish.START_FLEET)));
    }

    @Override
    public List<Phase> stop() {
        return List.of(windDown(), cloud::headDown, sweep());
    }

    @Override
    public List<Phase> terminate() {
        return List.of(
                windDown(),
                cloud::headRemoval,
                sweep(),
                cloud::removal,
                Phase.of(
                        "Forget the head",
                        () -> Stream.of(DIGEST, ANSWERED, STILLBORN, DOWN).forEach(ledger::remove)));
    }

    @Override
    public List<Member> members() {
        return cloud.members();
    }

    @Override
    public List<String> pausedGroups() throws IOException {
        return new Mailbox(cloud.depot()).report().map(Mailbox.Report::paused).orElse(List.of());
    }

    @Override
    public Optional<String> trouble() throws IOException {
        if (head().isEmpty()) {
            return Optional.of("Its head is not running.");
        }
        Optional<Mailbox.Report> report = new Mailbox(cloud.depot()).report();
        return report.map(Mailbox.Report::at)
                .filter(at -> at.isBefore(Instant.now().minus(LONGEST_SILENCE)))
                .map(at -> "Its head has been silent since %s.".formatted(at))
                .or(() -> report.filter(latest -> !latest.running()).map(_ -> "Its daemons are not running."));
    }

    @Override
    public List<String> connect(String user, List<String> arguments) throws IOException {
        return cloud.connect(user, arguments);
    }

    @Override
    public List<LogStream> logStreams() {
        return cloud.logStreams();
    }

    @Override
    public List<LogStream.Event> logEvents(String stream, Instant from, Instant until) {
        return cloud.logEvents(stream, from, until);
    }

    @Override
    public void close() {
        cloud.close();
    }

    /** A head that never ran Muster cannot be told anything, and its links to the depot run out. */
    private List<Step> replacement() {
        if (ledger.get(STILLBORN).isEmpty()) {
            return List.of();
        }
        var steps = new ArrayList<>(cloud.headRemoval());
        steps.add(new Step("Forget the head that did not boot", () -> {
            ledger.change(cluster -> cluster.withTokens(Map.of()));
            Stream.of(DIGEST, STILLBORN).forEach(ledger::remove);
        }));
        return steps;
    }

    private void stage() throws IOException, InterruptedException {
        if (ledger.get(DIGEST).isPresent()) {
            return;
        }
        Path folder = ledger.folder().resolve("packing");
        try {
            BootServer.Bundle bundle = outside.pack(folder);
            ledger.say("Uploading %d MB".formatted(Files.size(bundle.file()) / 1_000_000));
            cloud.depot().put(HeadScript.BUNDLE, bundle.file());
            ledger.put(DIGEST, bundle.sha256());
        } finally {
            Folders.remove(folder);
        }
    }

    private List<Step> headUp() throws IOException {
        return cloud.headUp(
                HeadScript.of(design.head(), cloud.depot(), ledger.get(DIGEST).orElseThrow(), failureName()));
    }

    private void awaitStart() throws IOException, InterruptedException {
        try {
            instruct(Wish.START);
        } catch (HeadCall.Unanswered e) {
            if (ledger.get(ANSWERED).isPresent()) {
                throw e;
            }
            ledger.put(STILLBORN, "true");
            throw ClusterException.failed(e.getMessage() + "\nThe next start replaces this head.");
        }
    }

    /** Where the controller may launch machines is recorded before it can. */
    private void instruct(Wish wish) throws IOException, InterruptedException {
        Member head = head().orElseThrow(() -> ClusterException.failed(
                "The head is not running. Start it with: muster cluster start " + design.name()));
        var resolution =
                Resolution.of(Designs.draft(design.name(), configuration), design, cloud, head.privateAddress());
        ledger.addVenues(venues(Designs.of(resolution.file())));
        ledger.remove(DOWN);
        boolean fleetStopped = wish == Wish.STOP_FLEET
                || (wish != Wish.START_FLEET && ledger.cluster().fleetStopped());
        call(wish, head.privateAddress(), Steward.text(resolution.file(), fleetStopped), resolution.disks());
    }

    /** As they are reached from here. Resolving completes Azure's, but takes from EC2's the profile, which a head has not. */
    private List<Venue> venues(Design resolved) {
        return (design.head().place() instanceof Head.InEc2 ? design : resolved)
                .layout().groups().stream()
                        .filter(group -> !group.emulated())
                        .map(Group::venue)
                        .toList();
    }

    /** A head that is well ends its jobs in good order. The steps that follow do not depend on it. */
    private Phase windDown() {
        return Phase.of("Have the head end its jobs and nodes", () -> {
            if (ledger.get(ANSWERED).isEmpty() || head().isEmpty()) {
                return;
            }
            try {
                call(Wish.DOWN, "", "", List.of());
                ledger.put(DOWN, "true");
            } catch (ClusterException | HeadCall.Unanswered | CloudException | IOException e) {
                ledger.checkWanted();
                ledger.say("Going on without it: " + e.getMessage());
            }
        });
    }

    private Phase sweep() {
        return Phase.of(
                "End any nodes that are left",
                () -> new Sweep(ledger, outside)
                        .run(ledger.get(ANSWERED).isPresent()
                                && ledger.get(DOWN).isEmpty()));
    }

    private void call(Wish wish, String address, String text, List<Mailbox.Disk> disks)
            throws IOException, InterruptedException {
        var order = new Mailbox.Order(
                Mailbox.VERSION, ClusterRecord.newToken(), wish, ledger.owner().id(), address, text, disks);
        new HeadCall(ledger, cloud, order, ledger.get(ANSWERED).isEmpty() ? failureName() : null)
                .make(() -> ledger.put(ANSWERED, "true"));
    }

    private Optional<Member> head() {
        return cloud.members().stream()
                .filter(member -> member.isHead() && member.state() == Member.State.RUNNING)
                .findFirst();
    }

    private String failureName() {
        return "failure-" + ledger.token("head.failure");
    }
}
