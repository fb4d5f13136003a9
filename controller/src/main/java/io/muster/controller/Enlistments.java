package io.muster.controller;

import static java.util.Objects.requireNonNull;

import io.muster.core.api.UnavailableException;
import io.muster.core.cloud.Entry;
import io.muster.core.cloud.Group;
import io.muster.core.cloud.Machine;
import io.muster.core.host.Joining;
import io.muster.core.state.ClusterState;
import io.muster.core.value.BadInputException;
import io.muster.protocol.BootService;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Answers a cloud's machines: {@link BadInputException} turns one down, {@link UnavailableException} has it wait. */
final class Enlistments {
    private final Controller controller;

    Enlistments(Controller controller) {
        this.controller = controller;
    }

    BootService.Plan plan(BootService.Claim claim) {
        ClusterState state = controller.state();
        List<Machine> launched = controller.machines().machinesOf(claim.launch());
        for (Machine machine : launched) {
            if (machine.instance() != null && machine.instanceId().equals(claim.instance())) {
                Group group = state.site()
                        .group(machine.group())
                        .orElseThrow(() -> new BadInputException("This machine's group has left cluster.yaml."));
                return new BootService.Plan(
                        state.settings().name(),
                        group.name(),
                        requireNonNull(machine.node()),
                        group.template().fabric(),
                        group.boot(),
                        state.settings().logins());
            }
        }
        if (launched.stream().anyMatch(machine -> machine.instance() == null)) {
            throw new UnavailableException("The cloud has yet to confirm the launch.");
        }
        throw new BadInputException("The cluster expects no machine %s of that launch.".formatted(claim.instance()));
    }

    /** Returns once the machine's key is that of a node. */
    void enlist(BootService.Enlistment asked) {
        var _ = asked.key().decode();
        if (!asked.address().isEmpty() && !Joining.isAddress(asked.address())) {
            throw new BadInputException("The machine's address is not an IP address.");
        }
        BootService.Claim claim = asked.claim();
        switch (controller
                .machines()
                .join(claim.launch(), claim.instance(), asked.key().fingerprint(), asked.address())) {
            case Entry.Granted _ -> {}
            case Entry.NotYet(var why) -> throw new UnavailableException(why);
            case Entry.Denied(var why) -> throw new BadInputException(why);
        }
    }

    /** What {@link BootService.Enlisted} calls so. */
    Map<String, String> addresses() {
        ClusterState state = controller.state();
        var addresses = new TreeMap<String, String>();
        addresses.put(controller.hosts().getFirst().name(), "");
        state.site().declared().localNames().forEach(name -> addresses.put(name, ""));
        state.site().roster().inOrder().forEach(host -> addresses.put(host.name(), host.address()));
        state.cloud().machines().stream()
                .filter(machine -> machine.live() && machine.key() != null && !machine.emulated())
                .forEach(machine -> addresses.put(machine.nodeName(), machine.address()));
        return addresses;
    }
}
