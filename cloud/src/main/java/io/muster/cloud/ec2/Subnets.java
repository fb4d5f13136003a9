package io.muster.cloud.ec2;

import io.muster.core.cloud.Group;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import software.amazon.awssdk.services.ec2.model.Filter;
import software.amazon.awssdk.services.ec2.model.Subnet;

/** Where a cluster's machines go. Each place is looked up once. */
final class Subnets {
    private final Estate estate;
    private final Map<String, Subnet> known = new HashMap<>();

    Subnets(Estate estate) {
        this.estate = estate;
    }

    Subnet ofHead() {
        return of(estate.design().head().zone());
    }

    /** A group that names no zone goes beside the head. */
    List<Subnet> of(Group group) {
        return group.zones().stream()
                .map(zone -> zone.isEmpty() ? ofHead() : of(zone))
                .toList();
    }

    /** One for each availability zone that has machines. */
    Collection<Subnet> oneInEachZone() {
        var zones = new TreeMap<>(Map.of(ofHead().availabilityZone(), ofHead()));
        estate.groups().stream()
                .flatMap(group -> of(group).stream())
                .forEach(subnet -> zones.putIfAbsent(subnet.availabilityZone(), subnet));
        return zones.values();
    }

    private Subnet of(String zone) {
        return known.computeIfAbsent(zone, this::find);
    }

    private Subnet find(String zone) {
        boolean named = Blueprint.isSubnet(zone);
        Filter filter = named ? Estate.filter("subnet-id", zone) : Estate.filter("default-for-az", "true");
        return estate.ec2().ask(client -> client.describeSubnets(ask -> ask.filters(filter))).subnets().stream()
                .filter(subnet -> named || zone.isEmpty() || zone.equals(subnet.availabilityZone()))
                .min(Comparator.comparing(Subnet::availabilityZone))
                .orElseThrow(() -> new Unfit(
                        named
                                ? "Subnet %s does not exist in %s. Name one of this account's, which 'aws ec2 describe-subnets' lists."
                                        .formatted(zone, estate.region())
                                : "This account has no default subnet in %s. Give a subnet's id in zones."
                                        .formatted(zone.isEmpty() ? estate.region() : zone)));
    }
}
