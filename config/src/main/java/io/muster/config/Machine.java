package io.muster.config;

import com.sun.management.OperatingSystemMXBean;
import io.muster.core.value.MemorySize;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;

/** What a node is taken to have where the configuration does not say. */
public record Machine(String name, int cpus, MemorySize memory) {
    /** This machine, under its short host name. In a container, the container's share of it. */
    public static Machine detect() throws IOException {
        String host = Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
        String name = host.contains(".") ? host.substring(0, host.indexOf('.')) : host;
        long bytes =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
        return new Machine(
                Value.isName(name) ? name : "localhost",
                Runtime.getRuntime().availableProcessors(),
                new MemorySize(bytes >> 20));
    }
}
