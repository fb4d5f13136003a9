package io.muster.app.sim;

import io.muster.config.ClusterFile;
import io.muster.config.ConfigException;
import io.muster.config.Machine;
import io.muster.controller.Leadership;
import io.muster.controller.Premises;
import io.muster.core.api.Difference;
import io.muster.core.api.Layout;
import io.muster.core.api.Request;
import io.muster.core.cloud.Clouds;
import io.muster.core.host.Joining;
import io.muster.core.node.NodeSpec;
import io.muster.core.value.BadInputException;
import io.muster.core.value.Bytes;
import io.muster.core.value.MemorySize;
import java.util.List;

/** A cluster.yaml in memory, on a machine that others reach as "head". */
public final class PretendPremises implements Premises {
    private static final Machine MACHINE = new Machine(NodeSpec.of("head", 4, new MemorySize(8000)));

    private final String pin;
    private Bytes stored = Bytes.EMPTY;
    private Bytes inForce = Bytes.EMPTY;
    private Clouds clouds;
    private Leadership leadership = Leadership.SOLE;

    public PretendPremises() {
        this("0".repeat(32));
    }

    public PretendPremises(String pin) {
        this.pin = pin;
    }

    public void setLeadership(Leadership leadership) {
        this.leadership = leadership;
    }

    @Override
    public Leadership leadership() {
        return leadership;
    }

    @Override
    public Request.Reconfigure.File stored() {
        return new Request.Reconfigure.File("cluster.yaml", stored);
    }

    @Override
    public Layout parse(Request.Reconfigure.File file) {
        try {
            return ClusterFile.parse(file.name(), file.content().toArray(), MACHINE);
        } catch (ConfigException e) {
            throw new BadInputException(e.getMessage());
        }
    }

    @Override
    public List<Difference> settingsChangedBy(Request.Reconfigure.File file) {
        return ClusterFile.settingsChanged(inForce.toArray(), file.content().toArray());
    }

    @Override
    public void store(Bytes content) {
        stored = content;
    }

    @Override
    public void enforced(Bytes content, Layout layout) {
        inForce = content;
    }

    public void rentFrom(Clouds pretended) {
        clouds = pretended;
    }

    @Override
    public Clouds clouds() {
        return clouds;
    }

    @Override
    public String pin() {
        return pin;
    }

    @Override
    public List<String> joinAddresses(Joining joining) {
        return List.of("head:7002");
    }

    @Override
    public boolean isClosed(Joining joining) {
        return false;
    }
}
