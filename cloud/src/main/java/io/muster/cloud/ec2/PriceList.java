package io.muster.cloud.ec2;

import io.muster.cloud.aws.AwsSession;
import io.muster.cloud.aws.JsonService;
import io.muster.core.cloud.AwsAccess;
import java.math.BigDecimal;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.json.JsonMapper;

/** AWS's price list, of which one call is needed. Its products come as JSON within JSON. */
final class PriceList {
    /** It has every region's prices. */
    private static final String HOME_REGION = "us-east-1";

    private final String region;
    private final JsonService service;

    /** Whoever has sent EC2's calls elsewhere does not expect this one to go to AWS. */
    PriceList(AwsSession session, AwsAccess access, String chosenEndpoint) {
        region = access.region();
        String endpoint = chosenEndpoint.isEmpty()
                ? session.chosenEndpoint("PRICING")
                        .orElse("https://api.pricing.%s.amazonaws.com".formatted(HOME_REGION))
                : chosenEndpoint;
        service = new JsonService(session, "pricing", HOME_REGION, URI.create(endpoint));
    }

    /** In US dollars an hour, for plain Linux on a shared host. */
    Optional<BigDecimal> onDemand(String type) {
        List<Map<String, String>> filters = List.of(
                match("regionCode", region),
                match("instanceType", type),
                match("operatingSystem", "Linux"),
                match("preInstalledSw", "NA"),
                match("tenancy", "Shared"),
                match("capacitystatus", "Used"),
                match("marketoption", "OnDemand"));
        return service.invoke("AWSPriceListService.GetProducts", Map.of("ServiceCode", "AmazonEC2", "Filters", filters))
                .path("PriceList")
                .valueStream()
                .map(product -> JsonMapper.shared().readTree(product.asString()))
                .flatMap(product -> product.path("terms").path("OnDemand").valueStream())
                .flatMap(term -> term.path("priceDimensions").valueStream())
                .filter(rate -> rate.path("unit").asString("").equals("Hrs"))
                .map(rate ->
                        new BigDecimal(rate.path("pricePerUnit").path("USD").asString("0")))
                .filter(dollars -> dollars.signum() > 0)
                .findFirst();
    }

    private static Map<String, String> match(String field, String value) {
        return Map.of("Type", "TERM_MATCH", "Field", field, "Value", value);
    }
}
