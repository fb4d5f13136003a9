package io.muster.core.job;

import io.muster.core.user.Identity;
import java.util.List;

/**
 * Who submitted a job, from where and how.
 *
 * @param requestId chosen at random by the client, so that a repeated submission makes one job; 0 for none
 * @param warnings what looked wrong in the script or the options, kept for {@code muster why}
 */
public record Origin(
        Identity user,
        Identity group,
        String host,
        long session,
        String folder,
        String commandLine,
        long requestId,
        List<String> warnings) {}
