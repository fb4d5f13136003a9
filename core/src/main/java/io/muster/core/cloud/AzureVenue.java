package io.muster.core.cloud;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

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

        /** Those that the file leaves at the public cloud's come from the environment, if that names them. */
        public Endpoints or(Map<String, String> environment) {
            // Azure's library reads its own variable too, and refuses a stand-in's http there.
            String authority =
                    environment.getOrDefault("AZURE_LOGIN_ENDPOINT", environment.get("AZURE_AUTHORITY_HOST"));
            return new Endpoints(
                    either(login, PUBLIC.login, authority),
                    either(management, PUBLIC.management, environment.get("AZURE_RESOURCE_MANAGER_ENDPOINT")),
                    either(prices, PUBLIC.prices, environment.get("AZURE_PRICES_ENDPOINT")),
                    either(metadata, PUBLIC.metadata, environment.get("AZURE_METADATA_ENDPOINT")));
        }

        private static String either(String given, String usual, @Nullable String variable) {
            if (!given.equals(usual) || variable == null || variable.isBlank()) {
                return given;
            }
            return (variable.contains("://") ? "" : "https://")
                    + variable.strip().replaceFirst("/+$", "");
        }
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
