package io.muster.cloud.azure;

import io.muster.core.cloud.AzureHead;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A cluster's network, and its head's place in it. The NIC outlasts a stop, and with it the head's addresses. */
record HeadNetwork(Estate estate) {
    private static final String RANGE = "10.64.0.0/16";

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

    /** Azure's own rules let the network's machines reach each other, and keep the rest of the world out. */
    void makeFirewall() {
        ObjectNode firewall = estate.body();
        ArrayNode rules = firewall.withArray("/properties/securityRules");
        if (!settings().sshFrom().isEmpty()) {
            ArrayNode sources = rules.addObject()
                    .put("name", "ssh")
                    .putObject("properties")
                    .put("priority", 1000)
                    .put("direction", "Inbound")
                    .put("access", "Allow")
                    .put("protocol", "Tcp")
                    .put("sourcePortRange", "*")
                    .put("destinationAddressPrefix", "*")
                    .put("destinationPortRange", "22")
                    .putArray("sourceAddressPrefixes");
            settings().sshFrom().forEach(sources::add);
        }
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

    private String firewall() {
        return settings().securityGroup().isEmpty()
                ? estate.id(Estate.FIREWALLS, "head")
                : settings().securityGroup();
    }

    private AzureHead settings() {
        return estate.settings();
    }
}
