package io.muster.core.cloud;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a group's instances are launched. What is empty or null is left to EC2.
 *
 * @param image an id; empty for the newest of {@code os}
 * @param instanceProfile a name or an ARN
 * @param placementGroup a name or an id
 * @param capacityReservation an id, or the ARN of a group of them; only on-demand launches use it
 * @param capacityBlock whether that reservation is a Capacity Block, which has a market of its own
 * @param maxSpotPrice US dollars an hour
 * @param kmsKey encrypts the root volume
 * @param pricingEndpoint where the price list is
 * @param detailedMonitoring whether CloudWatch has its metrics by the minute
 * @param permissions like what follows, a wish that the making of a whole cluster turns into some of the above
 * @param additionalSecurityGroups beside the one that is made
 */
@RecordBuilder
public record Ec2Template(
        Os os,
        String image,
        List<String> securityGroups,
        String instanceProfile,
        String keyPair,
        @Nullable Boolean publicAddress,
        String placementGroup,
        boolean efa,
        String capacityReservation,
        boolean capacityBlock,
        String maxSpotPrice,
        String kmsKey,
        String pricingEndpoint,
        boolean detailedMonitoring,
        Ec2Permissions permissions,
        List<String> additionalSecurityGroups,
        boolean newPlacementGroup)
        implements Template, Ec2TemplateBuilder.With {
    public static final Ec2Template DEFAULT = new Ec2Template(
            Os.UBUNTU2404,
            "",
            List.of(),
            "",
            "",
            null,
            "",
            false,
            "",
            false,
            "",
            "",
            "",
            false,
            Ec2Permissions.NONE,
            List.of(),
            false);

    @Override
    public boolean fabric() {
        return efa;
    }

    /** The systems whose newest image can be found. Their names are ParallelCluster's. */
    public enum Os {
        UBUNTU2404,
        UBUNTU2204,
        ALINUX2023
    }
}
