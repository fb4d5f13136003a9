package io.muster.cloud.azure;

import io.muster.core.cloud.AzureHead;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A cluster's network, and its head's place in it. The NIC outlasts a stop, and with it the head's addresses. */
record HeadNetwork(Estate estate) {
    private static final String RANGE = "10.64.0.0/16";
    private static final String NFS = "2049";

    String nic() {
        return estate.id(Estate.NICS, "head");
    }

    /** Putting it again would undo what others have added, such as a peering. Machines need a way out for packages. */
    void makeNetwork() {
        String id = estate.id(Estate.NETWORKS, "network");
        if (estate.resources().find(id).filter(found -> found.is("Succeeded")).isEmpty()) {
            ObjectNode network = estate.body();
            network.withArray("/properties/addressSpace/addressPrefixes").add(RANGE);
            network.withArray("/properties/subnets")
                    .addObject()
                    .put("name", "cluster")
                    .putObject("properties")
                    .put("addressPrefix", RANGE)
                    .put("defaultOutboundAccess", true);
            estate.resources().put(id, network);
        }
    }

    /**
     * Azure's own rules keep the world out, but let in all of a network and its peers. Whoever can mount the homes is root
     * there, so NFS is for the cluster's subnets alone.
     */
    void makeFirewall() {
        ObjectNode firewall = estate.body();
        ArrayNode rules = firewall.withArray("/properties/securityRules");
        addRule(rules, "ssh", "Allow", "22", settings().sshFrom());
        addRule(rules, "nfs", "Allow", NFS, ranges());
        addRule(rules, "other-nfs", "Deny", NFS, List.of("0.0.0.0/0"));
        estate.resources().put(firewall(), firewall);
    }

    void makeNic() {
        String address = estate.id(Estate.ADDRESSES, "head");
        ObjectNode nic = estate.body();
        nic.withObject("/properties/networkSecurityGroup").put("id", firewall());
        ObjectNode ip = nic.withArray("/properties/ipConfigurations")
                .addObject()
                .put("name", "ip")
                .putObject("properties");
        ip.putObject("subnet").put("id", estate.subnet());
        if (settings().publicAddress()) {
            ObjectNode body = estate.body();
            body.putObject("sku").put("name", "Standard");
            body.putObject("properties").put("publicIPAllocationMethod", "Static");
            estate.resources().put(address, body);
            ip.putObject("publicIPAddress").put("id", address);
        }
        estate.resources().put(nic(), nic);
        if (!settings().publicAddress()) {
            estate.resources().delete(address);
        }
    }

    /** Of the head's subnet and the groups'. */
    private List<String> ranges() {
        return Stream.concat(
                        Stream.of(estate.subnet()), estate.templates().stream().map(estate::subnetOf))
                .distinct()
                .flatMap(id -> estate.resources().find(id).stream())
                .flatMap(subnet -> Stream.concat(
                        Stream.of(subnet.property("addressPrefix")),
                        subnet.json()
                                .at("/properties/addressPrefixes")
                                .valueStream()
                                .map(JsonNode::asString)))
                .filter(range -> range.contains("."))
                .distinct()
                .toList();
    }

    /** It counts after those that are there. */
    private static void addRule(ArrayNode rules, String name, String access, String port, List<String> sources) {
        if (!sources.isEmpty()) {
            ArrayNode prefixes = rules.addObject()
                    .put("name", name)
                    .putObject("properties")
                    .put("priority", 1000 + 10 * rules.size())
                    .put("direction", "Inbound")
                    .put("access", access)
                    .put("protocol", "Tcp")
                    .put("sourcePortRange", "*")
                    .put("destinationAddressPrefix", "*")
                    .put("destinationPortRange", port)
                    .putArray("sourceAddressPrefixes");
            sources.forEach(prefixes::add);
        }
    }

    private String firewall() {
        return settings().securityGroup().isEmpty()
                ? estate.id(Estate.FIREWALLS, "head")
                : settings().securityGroup();
    }

    private AzureHead settings() {
        return estate.settings();
    }
}
