package io.muster.cloud.ec2;

import io.muster.core.cloud.Ec2Head;
import java.util.List;
import java.util.Optional;
import software.amazon.awssdk.services.ec2.model.Address;
import software.amazon.awssdk.services.ec2.model.DomainType;
import software.amazon.awssdk.services.ec2.model.Filter;
import software.amazon.awssdk.services.ec2.model.Instance;
import software.amazon.awssdk.services.ec2.model.ResourceType;

/** The head's lasting public address. */
record ElasticIp(Estate estate) {
    boolean isWanted() {
        return !estate.settings().elasticIp().isEmpty();
    }

    void give(Instance head) throws InterruptedException {
        if (isNew() && find().isEmpty()) {
            var _ = estate.ec2()
                    .ask(client -> client.allocateAddress(allocate -> allocate.domain(DomainType.VPC)
                            .tagSpecifications(estate.tagsFor(ResourceType.ELASTIC_IP, Estate.HEAD))));
        }
        Address address = isNew() ? estate.await("the elastic IP", Estate.LAG, this::find) : require();
        if (!head.instanceId().equals(address.instanceId())) {
            var _ = estate.ec2()
                    .ask(client -> client.associateAddress(give -> give.allocationId(address.allocationId())
                            .instanceId(head.instanceId())
                            .allowReassociation(false)));
        }
    }

    boolean isNew() {
        return estate.settings().elasticIp().equals(Ec2Head.NEW_ADDRESS);
    }

    Address require() {
        return find().orElseThrow(() ->
                new Unfit("This account has no elastic IP %s in %s. Name another, or write true for a new one."
                        .formatted(estate.settings().elasticIp(), estate.region())));
    }

    /** One that the file names stays, even if it was made here. */
    void remove() throws InterruptedException {
        for (Address address : describe(estate.ours())) {
            if (List.of(address.allocationId(), address.publicIp())
                    .contains(estate.settings().elasticIp())) {
                estate.notebook().kept("Elastic IP " + address.publicIp());
                continue;
            }
            var _ = estate.insist(
                    "the elastic IP to be let go",
                    "^InvalidIPAddress.InUse",
                    () -> estate.ec2()
                            .ask(client ->
                                    client.releaseAddress(release -> release.allocationId(address.allocationId()))));
        }
    }

    private Optional<Address> find() {
        String name = estate.settings().elasticIp();
        Filter named = Estate.filter(name.startsWith("eipalloc-") ? "allocation-id" : "public-ip", name);
        return describe(isNew() ? estate.ours() : named).stream().findFirst();
    }

    private List<Address> describe(Filter filter) {
        return estate.ec2()
                .ask(client -> client.describeAddresses(ask -> ask.filters(filter)))
                .addresses();
    }
}
