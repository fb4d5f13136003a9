package io.muster.portal.web;

import io.muster.core.step.JobCredential;
import java.io.IOException;
import java.nio.channels.ByteChannel;

/** The way to the socket of a session, on whichever node its job runs. */
public interface Tunnels {
    /** The channel blocks, and writes all that it is given. A failure's message is a clause about the session. */
    ByteChannel open(JobCredential job) throws IOException;
}
