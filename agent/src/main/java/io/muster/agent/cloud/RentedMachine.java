package io.muster.agent.cloud;

import io.muster.agent.GpuFiles;
import io.muster.agent.Grounds;
import io.muster.agent.login.NodeLogins;
import io.muster.core.login.Logins;
import io.muster.core.node.NodeSpec;
import io.muster.core.step.JobCredential;
import io.muster.protocol.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A cloud's machine or pod, as the place of one node. */
public final class RentedMachine implements Grounds {
    private static final Logger LOG = LoggerFactory.getLogger(RentedMachine.class);
    private static final String RECORD = "rented.json";
    private static final HostsFile HOSTS = new HostsFile(Path.of("/etc/hosts"));

    private final Rented rented;
    private final Path folder;
    private final String controller;
    private volatile @Nullable NodeLogins logins;

    /**
     * Looks the controller up now, so that no job waits for a name server.
     *
     * @param folder the boot script's
     * @param controller its host name or address
     */
    public RentedMachine(Rented rented, Path folder, String controller) throws IOException {
        this.rented = rented;
        this.folder = folder;
        this.controller = InetAddress.getByName(controller).getHostAddress();
    }

    /** The one that has settled with this folder, if any has. */
    public static Optional<RentedMachine> of(Path folder, String controller) throws IOException {
        Path record = folder.resolve(RECORD);
        return Files.exists(record)
                ? Optional.of(
                        new RentedMachine(Json.decode(Files.readAllBytes(record), Rented.class), folder, controller))
                : Optional.empty();
    }

    public String instance() {
        return rented.instance();
    }

    /** Takes the node's name, unless Kubernetes has given one, and learns the cluster's others. */
    public void settle(Map<String, String> addresses) throws IOException {
        String name = rented.node().name();
        learn(addresses);
        if (!rented.isPod()) {
            Files.writeString(Path.of("/proc/sys/kernel/hostname"), name, StandardOpenOption.WRITE);
            // The network's manager would otherwise put back the cloud's name with the next lease.
            Files.writeString(Path.of("/etc/hostname"), name + "\n");
        }
        Files.write(folder.resolve(RECORD), Json.encode(rented));
    }

    public NodeSpec node() {
        return rented.node();
    }

    /** Begins to listen for the cloud's notices, and for the controller's absence. */
    public Vigil watch(Vigil.Ward ward) {
        return Vigil.start(ward, Notices.of(rented, folder), rented.orphanTimeout(), folder.resolve("leave"));
    }

    /** The cloud says how many GPUs there are, but not which device is which. */
    @Override
    public NodeSpec fit(NodeSpec declared) {
        NodeSpec.Gpus gpus = declared.gpus();
        if (gpus == null || gpus.simulated() || !gpus.files().isEmpty()) {
            return declared;
        }
        try {
            List<String> files = GpuFiles.detect().map(NodeSpec.Gpus::files).orElse(List.of());
            return files.size() < gpus.count()
                    ? declared
                    : declared.withGpus(
                            new NodeSpec.Gpus(gpus.type(), gpus.count(), false, files.subList(0, gpus.count())));
        } catch (IOException e) {
            LOG.warn("Cannot find the GPUs' devices, so jobs are not kept from each other's", e);
            return declared;
        }
    }

    /** Addresses change with every machine, so a job brings those of its nodes: no change need be told to them all. */
    @Override
    public void meet(JobCredential job) {
        var addresses = new HashMap<String, String>();
        job.peers().forEach(peer -> addresses.put(peer.node(), peer.endpoint().host()));
        try {
            learn(addresses);
        } catch (IOException e) {
            LOG.warn("The names of the nodes of {} may not resolve", job.attempt(), e);
        }
    }

    /** Has the users kept in line from now on, without blocking. */
    public void keepLogins(NodeLogins keeper) {
        logins = keeper;
    }

    @Override
    public void admit(Logins wanted) {
        if (logins != null) {
            logins.applySoon(wanted);
        }
    }

    @Override
    public boolean isShared() {
        return rented.isPod();
    }

    /** A host that is known by a name of its own is the name server's business. */
    private synchronized void learn(Map<String, String> addresses) throws IOException {
        var literal = new HashMap<String, String>();
        addresses.forEach((name, address) -> literal.put(name, address.isEmpty() ? controller : address));
        literal.values().removeIf(address -> !address.matches("[\\d.]+|[\\p{XDigit}.]*:[\\p{XDigit}:.]+"));
        literal.remove("localhost");
        HOSTS.put(literal);
    }
}
