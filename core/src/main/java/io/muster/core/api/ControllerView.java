package io.muster.core.api;

/**
 * One of a cluster's controllers. The one that made the cluster is listed first, whichever leads.
 *
 * @param up whether it leads, or is ready to
 */
public record ControllerView(String host, boolean up, boolean leading) {}
