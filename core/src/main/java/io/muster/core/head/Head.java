package io.muster.core.head;

import io.muster.core.cloud.AzureHead;
import io.muster.core.cloud.BootSettings;
import io.muster.core.cloud.Ec2Head;
import io.muster.core.cloud.RootVolume;
import java.util.List;
import java.util.Map;

/**
 * The machine that runs a cluster's controller, exports its homes, and is logged in to. It takes no jobs.
 *
 * @param types in order of preference
 * @param zone empty for the cloud's choice
 * @param onUpdate shell scripts that run there after each update
 * @param port the first of the controller's, or 0 for any that is free
 */
public record Head(
        Place place,
        List<String> types,
        String zone,
        RootVolume rootVolume,
        Map<String, String> tags,
        BootSettings boot,
        List<String> onUpdate,
        int port) {
    /** Where it is, with what only that cloud needs to know. */
    public sealed interface Place {}

    /** This machine stands in for it. */
    public record Local() implements Place {}

    /** An instance. */
    public record InEc2(Ec2Head settings) implements Place {}

    /** A VM. */
    public record InAzure(AzureHead settings) implements Place {}

    /** The word after {@code provider:}. */
    public String provider() {
        return switch (place) {
            case Local _ -> "local";
            case InEc2 _ -> "ec2";
            case InAzure _ -> "azure";
        };
    }
}
