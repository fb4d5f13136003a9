package io.muster.cloud.azure;

import io.muster.cloud.head.Member;
import io.muster.core.cloud.Owner;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** Lists a cluster's machines. Their tags, power states and addresses are each in another of Azure's listings. */
final class Members {
    /** The NICs of a scale set are served by this version only. */
    private static final String NICS_OF_SET = "/networkInterfaces?api-version=2018-10-01";

    private final Estate estate;
    private final Map<String, Resource> nics = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, String> publicAddresses = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    private Members(Estate estate) {
        this.estate = estate;
    }

    /** The head comes first. */
    static List<Member> of(Estate estate) {
        var members = new Members(estate);
        var all = new ArrayList<>(members.singles());
        estate.own(Estate.SETS).forEach(set -> all.addAll(members.ofSet(set)));
        all.sort(Comparator.comparing(Member::group).thenComparing(Member::id));
        return all;
    }

    private List<Member> singles() {
        List<Resource> vms = estate.own(Estate.VMS);
        if (vms.isEmpty()) {
            return List.of();
        }
        learnNics(estate.all(Estate.NICS));
        estate.own(Estate.ADDRESSES)
                .forEach(address -> publicAddresses.put(address.id(), address.property("ipAddress")));
        var states = new TreeMap<String, Resource>(String.CASE_INSENSITIVE_ORDER);
        estate.resources()
                .list(estate.subscription() + "/providers/" + Estate.VMS + "?statusOnly=true")
                .forEach(vm -> states.put(vm.id(), vm));
        return vms.stream()
                .map(vm -> member(
                        vm,
                        vm.tag(Owner.GROUP_TAG),
                        states.getOrDefault(vm.id(), vm).view()))
                .toList();
    }

    private List<Member> ofSet(Resource set) {
        learnNics(set.id() + NICS_OF_SET);
        return estate.resources().list(set.id() + "/virtualMachines?$expand=instanceView").stream()
                .map(vm -> member(vm, set.tag(Owner.GROUP_TAG), vm.view()))
                .toList();
    }

    private void learnNics(String listing) {
        estate.resources().list(listing).forEach(nic -> nics.put(nic.property("virtualMachine/id"), nic));
    }

    private Member member(Resource vm, String group, JsonNode view) {
        Resource nic = nics.getOrDefault(vm.id(), vm);
        String created = vm.property("timeCreated");
        return new Member(
                vm.name(),
                group,
                vm.size(),
                state(vm, view),
                nic.property("ipConfigurations/0/properties/privateIPAddress"),
                publicAddresses.getOrDefault(nic.property("ipConfigurations/0/properties/publicIPAddress/id"), ""),
                created.isEmpty() ? null : OffsetDateTime.parse(created).toInstant());
    }

    private static Member.State state(Resource vm, JsonNode view) {
        if (vm.is("Deleting")) {
            return Member.State.ENDING;
        }
        if (Resource.powered(view, "running")) {
            return Member.State.RUNNING;
        }
        if (Resource.powered(view, "stopping|deallocating")) {
            return Member.State.STOPPING;
        }
        return vm.is("Failed") || Resource.powered(view, "stopped|deallocated")
                ? Member.State.STOPPED
                : Member.State.PENDING;
    }
}
