package io.muster.app.clusters;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.cloud.CloudException;
import io.muster.cloud.head.Depot;
import io.muster.cloud.head.Finding;
import io.muster.cloud.head.Infrastructure;
import io.muster.cloud.head.Member;
import io.muster.cloud.head.Notebook;
import io.muster.cloud.head.Step;
import io.muster.controller.BootServer;
import io.muster.core.cloud.Answer;
import io.muster.core.cloud.Failure;
import io.muster.core.cloud.Group;
import io.muster.core.cloud.Instance;
import io.muster.core.cloud.LaunchOrder;
import io.muster.core.cloud.Launched;
import io.muster.core.cloud.MachineType;
import io.muster.core.cloud.Owner;
import io.muster.core.cloud.Provider;
import io.muster.core.cloud.Venue;
import io.muster.core.head.Design;
import io.muster.core.head.Draft;
import io.muster.core.head.Storage;
import io.muster.protocol.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A cloud in memory, with a head that answers at once. The process that uses it can crash around any change. */
final class PretendAccount implements Outside {
    static final String HEAD_ADDRESS = "10.0.0.4";

    /** All but the machines and the depot's objects. */
    final Set<String> things = new TreeSet<>();

    final Set<String> nodes = new ConcurrentSkipListSet<>();
    final Map<String, byte[]> objects = new ConcurrentHashMap<>();
    final List<Mailbox.Order> orders = new CopyOnWriteArrayList<>();
    final List<Finding> findings = new ArrayList<>();
    final List<Venue> swept = new ArrayList<>();

    volatile Member.@Nullable State head;
    volatile Temper temper = Temper.WILLING;
    int headsMade;
    int uploads;
    String userData = "";
    String refused = "";

    private int fuse = -1;

    enum Temper {
        WILLING,
        REFUSING,
        SILENT,
        STILLBORN
    }

    /** Nothing catches it, as nothing catches a kill. */
    static final class Crash extends Error {}

    /** Each change has two moments, just before and just after. They count from 0. */
    void crashAt(int moment) {
        fuse = moment;
    }

    boolean isEmpty() {
        return things.isEmpty() && nodes.isEmpty() && objects.isEmpty() && head == null;
    }

    @Override
    public Infrastructure cloud(Design design, Notebook notebook) {
        return new Place(design, notebook);
    }

    @Override
    public Provider nodes(Venue venue, Owner owner, Path folder) {
        swept.add(venue);
        if (!venue.provider().equals("ec2")) {
            throw new CloudException(Failure.Kind.FATAL, "", "No way there.");
        }
        return new Nodes();
    }

    @Override
    public BootServer.Bundle pack(Path folder) throws IOException {
        return new BootServer.Bundle(
                Files.writeString(Files.createDirectories(folder).resolve("bundle"), "Muster"), "digest", "any");
    }

    private void change(Runnable change) {
        moment();
        change.run();
        moment();
    }

    private void moment() {
        if (fuse >= 0 && fuse-- == 0) {
            throw new Crash();
        }
    }

    private Step step(String title, Runnable change) {
        return new Step(title, () -> {
            if (title.equals(refused)) {
                throw new CloudException(Failure.Kind.FATAL, "AccessDenied", "You may not.");
            }
            change(change);
        });
    }

    /** A running cluster always has a node. */
    private void receive(Mailbox.Order order) {
        orders.add(order);
        if (temper == Temper.STILLBORN) {
            objects.put(
                    userData.replaceFirst("(?s).*/(failure-\\w+).*", "$1"),
                    "No way out".getBytes(StandardCharsets.UTF_8));
        }
        if (head != Member.State.RUNNING || temper == Temper.SILENT || temper == Temper.STILLBORN) {
            return;
        }
        String failure = temper == Temper.REFUSING ? "Hook 1 of boot.onStart failed." : null;
        if (failure == null) {
            switch (order.wish()) {
                case DOWN -> nodes.clear();
                case STOP_FLEET -> {}
                case START, UPDATE, START_FLEET -> nodes.add("i-node");
            }
        }
        objects.put(
                "report.json",
                Json.encode(new Mailbox.Report(
                        order.id(), true, failure, List.of("At work"), true, List.of(), Instant.now())));
    }

    private final class Place implements Infrastructure {
        private final Design design;
        private final Notebook notebook;

        Place(Design design, Notebook notebook) {
            this.design = design;
            this.notebook = notebook;
        }

        @Override
        public List<Finding> check() {
            return findings;
        }

        @Override
        public List<Step> foundations() {
            return Stream.concat(
                            Stream.of("depot", "firewall"),
                            design.storage().stream().filter(Storage::isNew).map(Storage::name))
                    .map(thing -> step("Make " + thing, () -> things.add(thing)))
                    .toList();
        }

        @Override
        public Depot depot() {
            assertThat(things).contains("depot");
            return new Objects();
        }

        @Override
        public List<Step> headUp(String script) {
            return List.of(step("Start the head", () -> {
                if (head == null) {
                    headsMade++;
                    userData = script;
                }
                head = Member.State.RUNNING;
            }));
        }

        @Override
        public String locate(Storage storage) {
            return storage.kind() == Storage.Kind.DISK ? "/dev/xvdf /dev/nvme1n1" : "fs-1.example:/";
        }

        @Override
        public void resolve(Draft file) {
            file.child("head").child("ec2").remove("profile");
            file.items("nodes").stream()
                    .filter(group -> group.has("ec2"))
                    .forEach(group -> group.child("ec2").remove("profile"));
        }

        @Override
        public List<Step> headDown() {
            return List.of(step("Stop the head", () -> head = head == null ? null : Member.State.STOPPED));
        }

        @Override
        public List<Step> headRemoval() {
            return List.of(step("Remove the head", () -> head = null));
        }

        @Override
        public List<Step> removal() {
            return List.of(step("Remove the rest", () -> {
                assertThat(nodes).as("nodes that still use the firewall").isEmpty();
                List<String> kept = design.storage().stream()
                        .filter(Storage::keep)
                        .map(Storage::name)
                        .toList();
                objects.clear();
                things.retainAll(kept);
                things.forEach(name -> notebook.kept("Storage " + name));
            }));
        }

        @Override
        public List<Member> members() {
            return Stream.concat(
                            Stream.ofNullable(head)
                                    .map(state -> new Member("i-head", "", "t", state, HEAD_ADDRESS, "", null)),
                            nodes.stream().map(id -> new Member(id, "cpu", "t", Member.State.RUNNING, "", "", null)))
                    .toList();
        }

        @Override
        public List<String> connect(String user, List<String> arguments) {
            return Stream.concat(Stream.of("ssh", user + "@" + HEAD_ADDRESS), arguments.stream())
                    .toList();
        }
    }

    private final class Objects implements Depot {
        @Override
        public String address() {
            return "it's $(here)";
        }

        @Override
        public void put(String name, byte[] content) {
            change(() -> receive(Json.decode(content, Mailbox.Order.class)));
        }

        @Override
        public void put(String name, Path file) {
            change(() -> {
                uploads++;
                objects.put(name, new byte[0]);
            });
        }

        @Override
        public Optional<byte[]> get(String name) {
            return Optional.ofNullable(objects.get(name));
        }

        @Override
        public Link download(String name) {
            return new Link("http://depot.invalid/%s?a=1&b=2".formatted(name), Map.of());
        }

        @Override
        public Link upload(String name) {
            return download(name);
        }
    }

    private final class Nodes implements Provider {
        @Override
        public Answer<List<MachineType>> describe(Group group) {
            throw new AssertionError("Only a controller describes types");
        }

        @Override
        public Launched launch(LaunchOrder order) {
            throw new AssertionError("Only a controller launches nodes");
        }

        @Override
        public Answer<List<Instance>> list() {
            return new Answer.Given<>(nodes.stream()
                    .map(id -> Instance.of(id, "", Instance.State.RUNNING))
                    .toList());
        }

        @Override
        public Optional<Failure> terminate(List<String> instances) {
            change(() -> instances.forEach(nodes::remove));
            return Optional.empty();
        }

        @Override
        public Duration lag() {
            return Duration.ZERO;
        }

        @Override
        public Duration listEvery() {
            return Duration.ZERO;
        }
    }
}
