package io.muster.cloud.head;

import io.muster.cloud.CloudException;
import io.muster.cloud.aws.S3Depot;
import io.muster.cloud.azure.AzureInfrastructure;
import io.muster.cloud.azure.BlobDepot;
import io.muster.cloud.ec2.Ec2Infrastructure;
import io.muster.core.cloud.Failure;
import io.muster.core.head.Design;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Opens what whole clusters need of a real cloud. Opening calls nothing. */
public final class Infrastructures {
    /** By the word after {@code provider:}. */
    private static final Map<String, Cloud> CLOUDS = Map.of(
            "ec2",
            new Cloud(Ec2Infrastructure::new, S3Depot::at),
            "azure",
            new Cloud(
                    (design, notebook) -> new AzureInfrastructure(design, notebook, System.getenv()),
                    address -> BlobDepot.at(address, System.getenv())));

    private record Cloud(BiFunction<Design, Notebook, Infrastructure> infrastructure, Function<String, Depot> depot) {}

    private Infrastructures() {}

    public static Infrastructure open(Design design, Notebook notebook) {
        return named(design.head().provider()).infrastructure().apply(design, notebook);
    }

    /** On the head, from {@link Depot#address}. */
    public static Depot depot(String provider, String address) {
        return named(provider).depot().apply(address);
    }

    private static Cloud named(String provider) {
        Cloud cloud = CLOUDS.get(provider);
        if (cloud == null) {
            throw new CloudException(Failure.Kind.FATAL, "", "Provider %s has no head nodes.".formatted(provider));
        }
        return cloud;
    }
}
