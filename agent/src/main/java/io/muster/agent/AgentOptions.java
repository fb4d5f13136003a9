package io.muster.agent;

import io.muster.core.node.NodeSpec;
import io.muster.protocol.Credentials;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;

/**
 * What one agent process serves.
 *
 * @param nodes at least one
 * @param spool where attempts are recorded; users must be able to reach it, since their scripts run from there
 * @param shepherd the {@code muster-shepherd} program
 * @param commands the cluster's folder of commands, for the PATH of a job that brings none
 * @param version of this build, as nodes show it
 */
public record AgentOptions(
        InetSocketAddress controller, List<LocalNode> nodes, Path spool, Path shepherd, Path commands, String version) {
    /** A node on this machine, and the certificate that names it. */
    public record LocalNode(NodeSpec spec, Credentials credentials) {}
}
