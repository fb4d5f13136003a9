package io.muster.cloud.ec2;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.muster.core.cloud.Ec2Template;
import io.muster.core.cloud.Group;
import io.muster.core.cloud.MachineType;
import io.muster.core.cloud.Price;
import io.muster.core.node.NodeSpec;
import io.muster.core.value.MemorySize;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.ec2.model.ArchitectureValues;
import software.amazon.awssdk.services.ec2.model.GpuDeviceInfo;
import software.amazon.awssdk.services.ec2.model.Image;
import software.amazon.awssdk.services.ec2.model.InstanceTypeInfo;
import software.amazon.awssdk.services.ec2.model.Subnet;

/**
 * What EC2 says of a group's types, image and subnets. It is fetched ahead of need, so that a launch is one call.
 *
 * @param zones the availability zones that it may launch in; none for any
 */
record Blueprint(Group group, Map<String, InstanceTypeInfo> types, Image image, List<String> zones) {
    /** Nodes run the controller's own programs and Java runtime. */
    private static final ArchitectureValues ARCHITECTURE =
            "aarch64".equals(System.getProperty("os.arch")) ? ArchitectureValues.ARM64 : ArchitectureValues.X86_64;

    private static final int MOST_TYPES_A_CALL = 100;

    /** Throws {@link Unfit} if the parts do not go together. */
    static Blueprint fetch(PacedEc2 ec2, Group group) {
        var template = (Ec2Template) group.template();
        var types = new HashMap<String, InstanceTypeInfo>();
        for (List<String> some : PacedEc2.batches(group.types(), MOST_TYPES_A_CALL)) {
            ec2.ask(client -> client.describeInstanceTypes(request -> request.instanceTypesWithStrings(some)))
                    .instanceTypes()
                    .forEach(type -> types.put(type.instanceTypeAsString(), type));
        }
        group.types().forEach(name -> checkType(name, types.get(name), template));
        boolean drivers = template.efa() || types.values().stream().anyMatch(type -> gpusOf(type) != null);
        Image image = Images.find(ec2, template, ARCHITECTURE, drivers);
        checkImage(image, group, drivers && template.image().isEmpty());
        return new Blueprint(group, types, image, zonesOf(ec2, group));
    }

    static boolean isSubnet(String zone) {
        return zone.startsWith("subnet-");
    }

    Ec2Template template() {
        return (Ec2Template) group.template();
    }

    MachineType machineType(String name, @Nullable Price onDemand, @Nullable Price spot) {
        InstanceTypeInfo type = requireNonNull(types.get(name));
        return new MachineType(
                name,
                type.vCpuInfo().defaultVCpus(),
                requireNonNullElse(type.vCpuInfo().defaultThreadsPerCore(), 1),
                new MemorySize(type.memoryInfo().sizeInMiB()),
                gpusOf(type),
                onDemand,
                spot);
    }

    /** How many network cards of a type can each have an EFA. */
    int efaCards(String name) {
        var efa = requireNonNull(types.get(name)).networkInfo().efaInfo();
        return efa == null ? 1 : requireNonNullElse(efa.maximumEfaInterfaces(), 1);
    }

    /** In GiB. */
    static int rootSizeOf(Image image) {
        return image.blockDeviceMappings().stream()
                .filter(disk -> disk.ebs() != null && disk.deviceName().equals(image.rootDeviceName()))
                .mapToInt(disk -> requireNonNullElse(disk.ebs().volumeSize(), 0))
                .sum();
    }

    /** Only NVIDIA's are scheduled. A slice of one is listed with a count of zero, and appears as one. */
    private static NodeSpec.@Nullable Gpus gpusOf(InstanceTypeInfo type) {
        List<GpuDeviceInfo> gpus =
                type.gpuInfo() == null ? List.of() : type.gpuInfo().gpus();
        return gpus.stream()
                .filter(gpu -> "NVIDIA".equalsIgnoreCase(gpu.manufacturer()))
                .findFirst()
                .map(gpu -> new NodeSpec.Gpus(
                        gpu.name().toLowerCase(Locale.ROOT).replace(" ", ""), Math.max(1, gpu.count()), false))
                .orElse(null);
    }

    private static void checkType(String name, @Nullable InstanceTypeInfo type, Ec2Template template) {
        if (type == null) {
            throw new Unfit("This region has no instance type %s. Take it out of types.".formatted(name));
        }
        if (!type.processorInfo().supportedArchitecturesAsStrings().contains(ARCHITECTURE.toString())) {
            throw new Unfit(
                    "Type %s is not %s, as the controller is. Take it out of types.".formatted(name, ARCHITECTURE));
        }
        if (template.efa() && !Boolean.TRUE.equals(type.networkInfo().efaSupported())) {
            throw new Unfit("Type %s has no EFA. Take it out of types, or leave out ec2.efa.".formatted(name));
        }
    }

    /** An image that Muster chose for its drivers is larger than the file's author can know, so the volume grows. */
    private static void checkImage(Image image, Group group, boolean forDrivers) {
        if (image.architecture() != ARCHITECTURE) {
            throw new Unfit("Image %s is not for %s, as the controller is. Give another as ec2.image."
                    .formatted(image.imageId(), ARCHITECTURE));
        }
        int least = rootSizeOf(image);
        int size = group.rootVolume().gibibytes();
        if (size > 0 && size < least && !forDrivers) {
            throw new Unfit("Image %s does not fit in %dG. Raise rootVolume.size to at least %dG."
                    .formatted(image.imageId(), size, least));
        }
    }

    private static List<String> zonesOf(PacedEc2 ec2, Group group) {
        List<String> subnets =
                group.zones().stream().filter(Blueprint::isSubnet).toList();
        List<Subnet> found = subnets.isEmpty()
                ? List.of()
                : ec2.ask(client -> client.describeSubnets(request -> request.subnetIds(subnets)))
                        .subnets();
        return Stream.concat(
                        found.stream().map(Subnet::availabilityZone),
                        group.zones().stream().filter(zone -> !zone.isEmpty() && !isSubnet(zone)))
                .distinct()
                .toList();
    }
}
