package io.muster.portal.web;

import java.io.IOException;
import java.util.Set;
import javax.net.ssl.SSLContext;

/** How browsers reach the portal. */
public interface Address {
    /** The scheme, host and port that links to it begin with. */
    String url();

    /** Where the second origin listens, which serves users' files and sessions. */
    int contentPort();

    /** The host names that it answers to, in lower case, besides {@code localhost} and IP addresses. */
    Set<String> names();

    /** Asked for only beyond loopback. */
    SSLContext tls() throws IOException;
}
