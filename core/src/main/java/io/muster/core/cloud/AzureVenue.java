package io.muster.core.cloud;

import java.util.List;

/** One region of one resource group. The names are in lower case, since Azure pays no heed to theirs. */
public record AzureVenue(String subscription, String resourceGroup, String region, Endpoints endpoints)
        implements Venue {
    /** Base URLs, with no slash at the end. */
    public record Endpoints(String login, String management, String prices, String metadata) {
        public static final Endpoints PUBLIC = new Endpoints(
                "https://login.microsoftonline.com",
                "https://management.azure.com",
                "https://prices.azure.com",
                "http://169.254.169.254");
    }

    /** The resource id of {@code network/subnet} or {@code group/network/subnet}. An id stays as it is. */
    public String subnetId(String subnet) {
        if (subnet.startsWith("/")) {
            return subnet;
        }
        List<String> parts = List.of((resourceGroup + "/" + subnet).split("/")).reversed();
        return "/subscriptions/%s/resourceGroups/%s/providers/Microsoft.Network/virtualNetworks/%s/subnets/%s"
                .formatted(subscription, parts.get(2), parts.get(1), parts.get(0));
    }

    @Override
    public String provider() {
        return "azure";
    }
}
