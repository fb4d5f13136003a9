package io.muster.cloud.ec2;

import io.muster.cloud.aws.AwsErrors;
import io.muster.cloud.aws.AwsSession;
import io.muster.core.cloud.AwsAccess;
import io.muster.core.cloud.MachineType;
import io.muster.core.cloud.Market;
import io.muster.core.cloud.Price;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.ec2.model.SpotPrice;
import tools.jackson.core.JacksonException;

/** Puts prices on types. Launches do not depend on them: one that cannot be had stays as it was, or unknown. */
final class Ec2Prices {
    private static final Logger LOG = LoggerFactory.getLogger(Ec2Prices.class);

    private final PacedEc2 ec2;
    private final AwsSession session;
    private final AwsAccess access;
    private final InstantSource clock;
    private final Map<String, Price> onDemand = new ConcurrentHashMap<>();
    private final Map<Pool, Price> spot = new ConcurrentHashMap<>();

    private record Pool(String type, List<String> zones) {}

    Ec2Prices(PacedEc2 ec2, AwsSession session, AwsAccess access, InstantSource clock) {
        this.ec2 = ec2;
        this.session = session;
        this.access = access;
        this.clock = clock;
    }

    List<MachineType> typesOf(Blueprint blueprint) {
        fetchOnDemand(blueprint);
        if (blueprint.group().markets().contains(Market.SPOT)) {
            fetchSpot(blueprint);
        }
        return blueprint.group().types().stream()
                .map(type ->
                        blueprint.machineType(type, onDemand.get(type), spot.get(new Pool(type, blueprint.zones()))))
                .toList();
    }

    private void fetchOnDemand(Blueprint blueprint) {
        var list = new PriceList(session, access, blueprint.template().pricingEndpoint());
        try {
            for (String type : blueprint.group().types()) {
                list.onDemand(type).ifPresent(dollars -> onDemand.put(type, priceOf(dollars)));
            }
        } catch (SdkException | JacksonException | NumberFormatException e) {
            LOG.warn(
                    "Cannot read AWS's price list for group {}: {}",
                    blueprint.group().name(),
                    e instanceof SdkException refusal
                            ? AwsErrors.failureOf(refusal).words()
                            : e.toString());
        }
    }

    /** The dearest of the group's zones, so that a budget errs on the safe side. */
    private void fetchSpot(Blueprint blueprint) {
        List<String> zones = blueprint.zones();
        try {
            for (String type : blueprint.group().types()) {
                ec2
                        .ask(client -> client.describeSpotPriceHistory(request -> request.instanceTypesWithStrings(type)
                                .productDescriptions("Linux/UNIX")
                                .startTime(clock.instant())))
                        .spotPriceHistory()
                        .stream()
                        .filter(price -> zones.isEmpty() || zones.contains(price.availabilityZone()))
                        .map(SpotPrice::spotPrice)
                        .map(BigDecimal::new)
                        .max(Comparator.naturalOrder())
                        .ifPresent(dollars -> spot.put(new Pool(type, zones), priceOf(dollars)));
            }
        } catch (SdkException e) {
            LOG.warn(
                    "Cannot read spot prices for group {}: {}",
                    blueprint.group().name(),
                    AwsErrors.failureOf(e).words());
        }
    }

    private static Price priceOf(BigDecimal dollars) {
        return new Price(
                dollars.movePointRight(6).setScale(0, RoundingMode.HALF_UP).longValue());
    }
}
