package io.muster.cloud.azure;

import com.azure.core.http.HttpMethod;
import com.azure.core.http.HttpRequest;
import io.muster.cloud.CloudException;
import io.muster.core.cloud.Market;
import io.muster.core.cloud.Price;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/** Azure's public price list, in US dollars. It needs no credentials, and a cluster runs without it. */
final class RetailPrices {
    private static final Logger LOG = LoggerFactory.getLogger(RetailPrices.class);

    private final Session session;
    private final String region;
    private final Map<String, Map<Market, Price>> known = new ConcurrentHashMap<>();

    RetailPrices(Session session, String region) {
        this.session = session;
        this.region = region;
    }

    /** The last known ones if the list cannot be read. */
    Map<Market, Price> of(String size) {
        CloudException.attempt(() -> known.put(size, read(size)))
                .ifPresent(failure -> LOG.warn("Azure's price of {} could not be read: {}", size, failure.words()));
        return known.getOrDefault(size, Map.of());
    }

    private Map<Market, Price> read(String size) {
        var prices = new EnumMap<Market, Price>(Market.class);
        String next =
                "%s/api/retail/prices?$filter=serviceName eq 'Virtual Machines' and priceType eq 'Consumption' and armRegionName eq '%s' and armSkuName eq '%s'"
                        .formatted(session.endpoints().prices(), region, size);
        while (!next.isEmpty()) {
            JsonNode page = Reply.to(new HttpRequest(HttpMethod.GET, next.replace(" ", "%20")), session.http())
                    .accepted()
                    .json();
            page.path("Items")
                    .valueStream()
                    .filter(RetailPrices::forLinux)
                    .forEach(item -> prices.put(
                            item.path("skuName").asString("").endsWith(" Spot") ? Market.SPOT : Market.ON_DEMAND,
                            new Price(Math.round(item.path("retailPrice").asDouble() * 1e6))));
            next = page.path("NextPageLink").asString("");
        }
        return prices;
    }

    /** One size is also sold with Windows, for Cloud Services, and for Batch at low priority. */
    private static boolean forLinux(JsonNode item) {
        return !item.path("productName").asString("").matches("(?i).*(Windows|Cloud ?Services).*")
                && !item.path("skuName").asString("").endsWith("Low Priority");
    }
}
