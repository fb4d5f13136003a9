package io.muster.agent;

import io.muster.core.step.PartUsage;
import io.muster.core.step.Quarters;
import io.muster.core.value.IndexSet;
import io.muster.protocol.Order;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A real attempt, as its steps see it. */
final class Tenant implements Tenancy {
    private static final Logger LOG = LoggerFactory.getLogger(Tenant.class);

    private final Room room;
    private final List<Quarters.Cpu> topology;
    private final AttemptFolder folder;
    private final ShepherdLink shepherd;

    /** Most jobs have no steps, so what only steps need is made when it is asked for. */
    private @Nullable Quarters quarters;

    private boolean hasFolder;

    Tenant(Room room, List<Quarters.Cpu> topology, AttemptFolder folder, ShepherdLink shepherd) {
        this.topology = topology;
        this.room = room;
        this.folder = folder;
        this.shepherd = shepherd;
    }

    @Override
    public Order.Launch launch() {
        return room.launch();
    }

    @Override
    public synchronized Quarters quarters() {
        if (quarters == null) {
            List<String> variables = List.copyOf(JobEnvironment.onNode(room, folder.label(), folder.nodeFile()));
            quarters = new Quarters(room.node(), room.cpus(), room.gpusHidden(), variables, topology, room.cudaNames());
        }
        return quarters;
    }

    @Override
    public synchronized Path folder() {
        try {
            if (!hasFolder) {
                folder.createPrivatePart();
                hasFolder = true;
            }
        } catch (IOException e) {
            LOG.warn("Cannot create {}: {}", folder.privatePart(), e.toString());
        }
        return folder.privatePart();
    }

    @Override
    public List<Device> closedDevices(IndexSet gpus) {
        return room.closedDevices(gpus.within(room.held().gpus()));
    }

    @Override
    public SocketChannel forkStep() throws IOException {
        return shepherd.forkStep();
    }

    @Override
    public Optional<PartUsage> measureScript() {
        return room.hasScript() ? shepherd.measure() : Optional.empty();
    }
}
