package io.muster.core.rules;

import static io.muster.core.rules.Refusals.refuse;

import io.muster.core.api.ErrorCode;
import io.muster.core.api.Refusal;
import io.muster.core.api.Request;
import io.muster.core.host.Applicant;
import io.muster.core.host.Host;
import io.muster.core.host.Invitation;
import io.muster.core.host.Role;
import io.muster.core.host.Roster;
import io.muster.core.node.NodeSpec;
import io.muster.core.state.ClusterState;
import io.muster.core.state.Site;
import io.muster.core.user.Caller;
import io.muster.core.user.Identity;
import io.muster.core.value.HostList;
import java.util.LinkedHashSet;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Hosts joining and leaving. */
public final class Membership {
    private Membership() {}

    /** Opens an invitation, and drops those that have run out. */
    public static Optional<Refusal> invite(Transaction tx, Caller caller, Invitation invitation) {
        Site site = tx.state().site();
        if (!site.administeredBy(caller)) {
            return Refusals.administratorsOnly("let a host join");
        }
        String partition = invitation.partition();
        if (partition != null && !tx.state().partitionsByName().containsKey(partition)) {
            return Refusals.unknownPartition(tx.state(), partition);
        }
        Roster roster = site.roster();
        for (Invitation old : site.roster().invitations().values()) {
            if (!old.expires().isAfter(tx.now())) {
                roster = roster.minus(old);
                tx.add(new Change.InvitationClosed(old.hash()));
            }
        }
        tx.put(site.with(roster.plus(invitation)));
        tx.add(new Change.OfInvitation(invitation));
        return Optional.empty();
    }

    /** Takes a host in, and uses up its token. One that is in already may ask again, since its answer may be lost. */
    public static Optional<Refusal> join(Transaction tx, String tokenHash, Applicant applicant) {
        Site site = tx.state().site();
        if (site.roster().withKey(applicant.key()).isPresent()) {
            return Optional.empty();
        }
        Invitation invitation = site.roster().invitations().get(tokenHash);
        if (invitation == null || !invitation.expires().isAfter(tx.now())) {
            return refuse(
                    ErrorCode.ACCESS_DENIED,
                    invitation == null
                            ? "The token is wrong, has expired, or has been used: each lets one host join."
                            : "The token has expired.",
                    "Get another on the controller's host with: muster token");
        }
        boolean node = invitation.role() == Role.NODE;
        Optional<Refusal> refusal = checkName(tx.state(), applicant.hardware().name(), node)
                .or(() -> invitation.role() == Role.LOGIN ? Optional.empty() : checkUser(site, applicant.user()))
                .or(() -> checkHardware(applicant.hardware()));
        if (refusal.isEmpty()) {
            var host = new Host(
                    applicant.hardware().name(),
                    invitation.role(),
                    applicant.key(),
                    applicant.address(),
                    invitation.partition(),
                    node ? applicant.hardware() : null,
                    tx.now());
            tx.put(site.with(site.roster().minus(invitation).plus(host)));
            tx.add(new Change.InvitationClosed(invitation.hash()));
            tx.add(new Change.OfHost(host));
        }
        return refusal;
    }

    /** Takes note of what a host's agent has found at its start. Its name and its role are not its to change. */
    public static void started(Transaction tx, String key, String address, @Nullable NodeSpec hardware) {
        Site site = tx.state().site();
        site.roster().withKey(key).ifPresent(old -> {
            Host host = old.withAddress(address);
            if (old.role() == Role.NODE
                    && hardware != null
                    && checkHardware(hardware).isEmpty()) {
                host = host.withHardware(hardware.withName(old.name()));
            }
            if (!host.equals(old)) {
                tx.put(site.with(site.roster().plus(host)));
                tx.add(new Change.OfHost(host));
            }
        });
    }

    /** Removes all the hosts, or none. Their jobs fail or are requeued, as on a node that is lost. */
    public static Optional<Refusal> remove(Transaction tx, Caller caller, Request.RemoveHosts request) {
        Site site = tx.state().site();
        if (!site.administeredBy(caller)) {
            return Refusals.administratorsOnly("remove a host");
        }
        var leaving = new LinkedHashSet<Host>();
        for (String name : request.names()) {
            Optional<Host> host = site.roster().named(name);
            if (host.isEmpty()) {
                return notJoined(tx.state(), name);
            }
            leaving.add(host.get());
        }
        Roster roster = site.roster();
        for (Host host : leaving) {
            roster = roster.minus(host);
            tx.add(new Change.HostRemoved(host.name()));
        }
        tx.put(site.with(roster));
        NodeControl.failJobsOnRemovedNodes(tx);
        return Optional.empty();
    }

    private static Optional<Refusal> notJoined(ClusterState state, String name) {
        return state.nodes().containsKey(name)
                ? refuse(
                        ErrorCode.INVALID_NODE_NAME,
                        "%s is a local node, declared in cluster.yaml.".formatted(name),
                        "Take it out of that file, and run: muster apply FILE")
                : refuse(
                        ErrorCode.INVALID_NODE_NAME,
                        "No host called %s has joined.".formatted(name),
                        "List those that have with: muster hosts");
    }

    private static Optional<Refusal> checkName(ClusterState state, String name, boolean node) {
        if (!HostList.isName(name)) {
            return refuse(
                    ErrorCode.INVALID_NODE_NAME,
                    "'%s' is not a valid name.".formatted(name),
                    "Give --name up to 63 letters, digits, '_', '-' and '.'.");
        }
        if (state.site().roster().named(name).isPresent()) {
            return refuse(
                    ErrorCode.INVALID_NODE_NAME,
                    "A host called %s has already joined.".formatted(name),
                    "Choose another name with --name or, if this machine replaces it, first run on the controller's host: muster remove "
                            + name);
        }
        if (state.nodes().containsKey(name)) {
            return refuse(
                    ErrorCode.INVALID_NODE_NAME,
                    "The cluster has a local node called %s.".formatted(name),
                    "Choose another name with --name.");
        }
        if (!node && state.site().declared().joining().traits().containsKey(name)) {
            return refuse(
                    ErrorCode.INVALID_NODE_NAME,
                    "cluster.yaml expects a node called %s, but this token is for a login host.".formatted(name),
                    "Choose another name with --name, or get a token without --login.");
        }
        return Optional.empty();
    }

    private static Optional<Refusal> checkUser(Site site, long user) {
        Identity administrator = site.administrator();
        return user == 0 || user == administrator.id()
                ? Optional.empty()
                : refuse(
                        ErrorCode.ACCESS_DENIED,
                        "A host started by user %d could not run this cluster's jobs.".formatted(user),
                        "Join as %s (user %d).".formatted(administrator.name(), administrator.id()));
    }

    /** The scheduler divides by these numbers, and they come from another machine. */
    private static Optional<Refusal> checkHardware(NodeSpec hardware) {
        long unit = (long) hardware.sockets() * hardware.threadsPerCore();
        boolean sound = hardware.cpus() > 0
                && hardware.cpus() <= NodeSpec.MOST_CPUS
                && hardware.sockets() > 0
                && hardware.threadsPerCore() > 0
                && hardware.cpus() % unit == 0
                && hardware.memory().mebibytes() > 0
                && hardware.gpuCount() >= 0
                && hardware.gpuCount() <= NodeSpec.MOST_GPUS;
        return sound
                ? Optional.empty()
                : refuse(ErrorCode.NO_MATCHING_NODE, "The host's account of its hardware makes no sense.", "");
    }
}
