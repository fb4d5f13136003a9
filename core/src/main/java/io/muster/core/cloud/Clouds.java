package io.muster.core.cloud;

import java.util.Optional;

/** What a controller is handed so that it can rent machines. */
public interface Clouds {
    /** Called once for each venue, when it is first needed, and off the writer. */
    Provider open(Venue venue, Owner owner);

    /**
     * How the machines of a launch become nodes. It must be the same whenever it is asked for that launch.
     *
     * @param pass lets them in while they boot, and is of no use afterwards
     */
    Boot boot(Group group, String pass);

    /** The {@link Owner#id} that whoever made the cluster has chosen, in place of the store's own. */
    default Optional<String> assignedId() {
        return Optional.empty();
    }
}
