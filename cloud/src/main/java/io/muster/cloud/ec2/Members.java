package io.muster.cloud.ec2;

import static java.util.Objects.requireNonNullElse;

import io.muster.cloud.head.Member;
import io.muster.core.cloud.Owner;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ec2.model.Instance;
import software.amazon.awssdk.services.ec2.model.InstanceStateName;

/** A cluster's machines, as EC2 lists them. */
record Members(Estate estate) {
    List<Member> all() {
        return Stream.concat(estate.instances(estate.ours(Estate.HEAD)).stream(), nodes().stream())
                .filter(instance -> !isGone(instance))
                .map(Members::member)
                .toList();
    }

    /** Those of groups that the file no longer has are among them. Nothing that they use can go before they have. */
    void endNodes() throws InterruptedException {
        estate.until("the nodes to go", Duration.ofMinutes(30), () -> {
            List<Instance> left = nodes();
            List<String> living = left.stream()
                    .filter(node -> !isGoing(node))
                    .map(Instance::instanceId)
                    .toList();
            PacedEc2.batches(living, PacedEc2.MOST_INSTANCES).forEach(estate.ec2()::terminate);
            return left.stream().allMatch(Members::isGone);
        });
    }

    static boolean isGone(Instance instance) {
        return instance.state().name() == InstanceStateName.TERMINATED;
    }

    /** Or gone. */
    static boolean isGoing(Instance instance) {
        return isGone(instance) || instance.state().name() == InstanceStateName.SHUTTING_DOWN;
    }

    private List<Instance> nodes() {
        return estate.instances(List.of(Estate.filter("tag:" + Owner.ID_TAG, estate.id())));
    }

    private static Member member(Instance instance) {
        return new Member(
                instance.instanceId(),
                Estate.tag(instance.tags(), Owner.GROUP_TAG),
                instance.instanceTypeAsString(),
                switch (instance.state().name()) {
                    case PENDING, UNKNOWN_TO_SDK_VERSION -> Member.State.PENDING;
                    case RUNNING -> Member.State.RUNNING;
                    case STOPPING -> Member.State.STOPPING;
                    case STOPPED -> Member.State.STOPPED;
                    case SHUTTING_DOWN, TERMINATED -> Member.State.ENDING;
                },
                requireNonNullElse(instance.privateIpAddress(), ""),
                requireNonNullElse(instance.publicIpAddress(), ""),
                instance.launchTime());
    }
}
