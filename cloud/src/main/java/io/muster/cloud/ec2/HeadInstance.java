package io.muster.cloud.ec2;

import io.muster.cloud.aws.AwsErrors;
import io.muster.core.cloud.Boot;
import io.muster.core.cloud.Choice;
import io.muster.core.cloud.Ec2Template;
import io.muster.core.cloud.Ec2TemplateBuilder;
import io.muster.core.cloud.Failure;
import io.muster.core.cloud.Group;
import io.muster.core.cloud.Launch;
import io.muster.core.cloud.LaunchOrder;
import io.muster.core.cloud.Market;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.services.ec2.model.BlockDeviceMapping;
import software.amazon.awssdk.services.ec2.model.Instance;
import software.amazon.awssdk.services.ec2.model.InstanceBlockDeviceMappingSpecification;
import software.amazon.awssdk.services.ec2.model.InstanceStateName;
import software.amazon.awssdk.services.ec2.model.RunInstancesRequest;
import software.amazon.awssdk.services.ec2.model.ShutdownBehavior;

/** The head's machine. It is found by its tags. */
record HeadInstance(Estate estate, Subnets subnets, Firewalls firewalls, Roles roles) {
    private static final Duration PATIENCE = Duration.ofMinutes(20);

    /** When a launch was asked for whose instance has not been seen yet. */
    private static final String ASKED_NOTE = "ec2.head.asked";

    /** How many tokens have been used up, so that a head that is lost gets a successor. */
    private static final String USED_NOTE = "ec2.head.tokens";

    Optional<Instance> find() {
        return all().stream().filter(instance -> !Members.isGoing(instance)).findFirst();
    }

    Instance require() {
        return find().orElseThrow(() -> Unfit.missing("The head node"));
    }

    void up(String userData) throws InterruptedException {
        Optional<Instance> found = findEvenIfNew();
        String id = (found.isPresent() ? found.get() : launch(userData)).instanceId();
        if (settled(id, "the head node").state().name() == InstanceStateName.STOPPED) {
            var _ = estate.ec2().ask(client -> client.startInstances(start -> start.instanceIds(id)));
            estate.until(
                    "the head node to start",
                    Estate.LAG,
                    () -> byId(id).filter(head -> head.state().name() != InstanceStateName.STOPPED)
                            .isPresent());
        }
        Instance head = settled(id, "the head node to start");
        if (estate.notebook().get(ASKED_NOTE).isPresent()) {
            useUpToken();
            estate.notebook().remove(ASKED_NOTE);
        }
        if (head.state().name() != InstanceStateName.RUNNING) {
            Failure reason = Listing.read(head).failure();
            throw new Unfit("The head node %s is %s%s. Start the cluster again."
                    .formatted(id, head.state().name(), reason == null ? "" : " (" + reason.words() + ")"));
        }
    }

    void down() throws InterruptedException {
        Optional<String> id = findEvenIfNew().map(Instance::instanceId);
        if (id.isPresent() && settled(id.get(), "the head node").state().name() == InstanceStateName.RUNNING) {
            var _ = estate.ec2().ask(client -> client.stopInstances(stop -> stop.instanceIds(id.get())));
            estate.until(
                    "the head node to stop",
                    PATIENCE,
                    () -> find().stream().allMatch(head -> head.state().name() == InstanceStateName.STOPPED));
        }
    }

    void remove() throws InterruptedException {
        var _ = findEvenIfNew();
        for (Instance head : all()) {
            if (!Members.isGoing(head)) {
                settleRootVolume(head);
                estate.ec2().terminate(List.of(head.instanceId()));
            }
        }
        estate.until("the head node to go", PATIENCE, () -> all().stream().allMatch(Members::isGone));
        estate.notebook().remove(ASKED_NOTE);
    }

    String console() {
        return find().map(head -> estate.ec2().console(head.instanceId())).orElse("");
    }

    /** After a crash just after a launch, EC2 may not list the instance yet. */
    private Optional<Instance> findEvenIfNew() throws InterruptedException {
        Optional<Instant> asked = estate.notebook().get(ASKED_NOTE).map(Instant::parse);
        return asked.isEmpty()
                ? find()
                : estate.watch(
                        "EC2 to list a head node that may have been launched",
                        Duration.between(Instant.now(), asked.get().plus(Estate.LAG)),
                        this::find);
    }

    /** Tries each type until EC2 has room. */
    private Instance launch(String userData) throws InterruptedException {
        Ec2Template template = Ec2TemplateBuilder.builder(estate.settings().machine())
                .securityGroups(firewalls.ofHead())
                .instanceProfile(roles.profileOfHead())
                .build();
        Blueprint blueprint = Blueprint.fetch(estate.ec2(), estate.head().withTemplate(template));
        for (Iterator<String> types = blueprint.group().types().iterator(); ; ) {
            try {
                return launch(blueprint, types.next(), userData);
            } catch (AwsServiceException e) {
                Failure.Kind kind = AwsErrors.failureOf(e).kind();
                if (kind != Failure.Kind.TRANSIENT) {
                    estate.notebook().remove(ASKED_NOTE);
                }
                if (!types.hasNext() || (kind != Failure.Kind.CAPACITY && kind != Failure.Kind.QUOTA)) {
                    throw e;
                }
            }
        }
    }

    /** No head is listed, so a token that EC2 knows is that of one which has gone, and another is taken. */
    private Instance launch(Blueprint blueprint, String type, String userData) throws InterruptedException {
        while (true) {
            RunInstancesRequest request = request(
                    blueprint, type, estate.notebook().token("head-%s-%d".formatted(type, usedTokens())), userData);
            estate.notebook().put(ASKED_NOTE, Instant.now().toString());
            Optional<Instance> launched = estate.insist(
                            "EC2 to know the head's profile",
                            "Invalid IAM Instance Profile|has no associated IAM Roles",
                            () -> Estate.unless(
                                    "^Idempotent(ParameterMismatch|InstanceTerminated)",
                                    () -> estate.ec2().run(request).instances().getFirst()))
                    .filter(instance -> instance.state() == null || !Members.isGoing(instance));
            if (launched.isPresent()) {
                return launched.get();
            }
            useUpToken();
        }
    }

    private int usedTokens() {
        return estate.notebook().get(USED_NOTE).map(Integer::parseInt).orElse(0);
    }

    private void useUpToken() {
        estate.notebook().put(USED_NOTE, Integer.toString(usedTokens() + 1));
    }

    /** Unlike a node, a head that is shut down only stops. */
    private RunInstancesRequest request(Blueprint blueprint, String type, String token, String userData) {
        Group head = blueprint.group();
        var choice = new Choice(type, subnets.ofHead().subnetId(), Market.ON_DEMAND);
        var order = new LaunchOrder(
                new Launch(token, head.venue(), choice, 1, 1, Instant.now()),
                head,
                head.shape(),
                estate.tags(Estate.HEAD),
                new Boot(userData, List.of()),
                false);
        RunInstancesRequest request = RunRequest.of(order, blueprint);
        var disks = new ArrayList<>(request.blockDeviceMappings());
        BlockDeviceMapping root = disks.getFirst();
        disks.set(
                0,
                root.copy(disk -> disk.ebs(root.ebs()
                        .copy(ebs -> ebs.deleteOnTermination(!estate.settings().keepRootVolume())))));
        return request.copy(
                run -> run.blockDeviceMappings(disks).instanceInitiatedShutdownBehavior(ShutdownBehavior.STOP));
    }

    /** The file may have changed its mind since the launch. */
    private void settleRootVolume(Instance head) {
        boolean delete = !estate.settings().keepRootVolume();
        boolean differs = head.blockDeviceMappings().stream()
                .anyMatch(disk -> disk.deviceName().equals(head.rootDeviceName())
                        && disk.ebs().deleteOnTermination() != delete);
        if (differs) {
            var root = InstanceBlockDeviceMappingSpecification.builder()
                    .deviceName(head.rootDeviceName())
                    .ebs(ebs -> ebs.deleteOnTermination(delete))
                    .build();
            var _ = estate.ec2()
                    .ask(client -> client.modifyInstanceAttribute(
                            change -> change.instanceId(head.instanceId()).blockDeviceMappings(root)));
        }
    }

    private Instance settled(String id, String what) throws InterruptedException {
        return estate.await(
                what,
                PATIENCE,
                () -> byId(id).filter(head -> head.state().name() != InstanceStateName.PENDING
                        && head.state().name() != InstanceStateName.STOPPING));
    }

    private Optional<Instance> byId(String id) {
        return all().stream().filter(head -> head.instanceId().equals(id)).findFirst();
    }

    private List<Instance> all() {
        return estate.instances(estate.ours(Estate.HEAD));
    }
}
