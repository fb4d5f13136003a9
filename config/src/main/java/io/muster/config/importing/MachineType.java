package io.muster.config.importing;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A cloud's machine type, as known without asking the cloud.
 *
 * @param memory in mebibytes, before the system takes its share
 * @param gpuType as in {@code --gres}; empty unless there are NVIDIA GPUs
 * @param fastNetwork whether it has EFA or InfiniBand
 * @param architecture {@code x86_64} or {@code arm64}
 */
public record MachineType(
        String name,
        int cpus,
        int cores,
        long memory,
        String gpuType,
        int gpus,
        boolean fastNetwork,
        String architecture) {
    private static final Map<String, Map<String, MachineType>> CATALOGUES = new ConcurrentHashMap<>();

    /** Looks a type up, in any case, in the catalogue of the provider: {@code ec2} or {@code azure}. */
    public static Optional<MachineType> find(String provider, String name) {
        return Optional.ofNullable(catalogue(provider).get(name.toLowerCase(Locale.ROOT)))
                .or(() -> provider.equals("azure") ? AzureSizes.byName(name) : Optional.empty());
    }

    public static Collection<MachineType> all(String provider) {
        return catalogue(provider).values();
    }

    private static Map<String, MachineType> catalogue(String provider) {
        return CATALOGUES.computeIfAbsent(provider, MachineType::load);
    }

    /** The resource {@code PROVIDER.txt} has a line for each type, with the components in order and {@code -} for none. */
    private static Map<String, MachineType> load(String provider) {
        var types = new TreeMap<String, MachineType>();
        try (InputStream in = MachineType.class.getResourceAsStream(provider + ".txt")) {
            if (in != null) {
                new String(in.readAllBytes(), StandardCharsets.UTF_8)
                        .lines()
                        .filter(line -> !line.startsWith("#"))
                        .map(line -> parse(line.split(" +", -1)))
                        .forEach(type -> types.put(type.name.toLowerCase(Locale.ROOT), type));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return types;
    }

    private static MachineType parse(String[] fields) {
        return new MachineType(
                fields[0],
                Integer.parseInt(fields[1]),
                Integer.parseInt(fields[2]),
                Long.parseLong(fields[3]),
                fields[4].equals("-") ? "" : fields[4],
                Integer.parseInt(fields[5]),
                !fields[6].equals("-"),
                fields[7]);
    }
}
