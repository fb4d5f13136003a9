package io.muster.agent.login;

import io.muster.core.login.Directory;
import io.muster.core.login.Logins;
import io.muster.core.value.BadInputException;
import io.muster.protocol.Credentials;
import io.muster.protocol.JoinClient;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a rented machine's users in line with the configuration, from its joining on. */
public final class NodeLogins {
    private static final Logger LOG = LoggerFactory.getLogger(NodeLogins.class);
    private static final int SECONDS_TO_RETRY = 60;

    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("logins").daemon().factory());
    private final AtomicReference<Logins> latest = new AtomicReference<>(Logins.NONE);
    private final Path folder;
    private final Supplier<InetSocketAddress> controller;
    private final Credentials own;
    private final boolean pod;

    /** The folder is the boot script's, and the address that of the controller's port for agents. */
    public NodeLogins(Path folder, Supplier<InetSocketAddress> controller, Credentials own, boolean pod) {
        this.folder = folder;
        this.controller = controller;
        this.own = own;
        this.pod = pod;
    }

    /** A pod has no service manager to run sssd. */
    public void apply(Logins logins) throws IOException {
        MachineLogins machine = MachineLogins.takeCharge(folder, false);
        machine.declare(logins);
        Directory directory = pod ? null : logins.directory();
        machine.follow(directory, directory == null ? "" : JoinClient.directoryPassword(controller.get(), own));
    }

    /** Does not block. */
    public void applySoon(Logins logins) {
        latest.set(logins);
        thread.execute(() -> insist(logins));
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void insist(Logins logins) {
        try {
            if (logins.equals(latest.get())) {
                apply(logins);
            }
        } catch (IOException | BadInputException e) {
            LOG.error("Cannot bring this machine's users into line, and will try again: {}", e.getMessage());
            thread.schedule(() -> insist(logins), SECONDS_TO_RETRY, TimeUnit.SECONDS);
        }
    }
}
