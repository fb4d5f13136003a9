package io.muster.agent;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How this machine enforces memory limits.
 *
 * @param parent the cgroup beneath which each attempt gets its own; null when polling
 */
record Confinement(Kind kind, @Nullable Path parent) {
    static final Confinement POLLING = new Confinement(Kind.POLLING, null);

    private static final Logger LOG = LoggerFactory.getLogger(Confinement.class);

    enum Kind {
        CGROUP_V2(2),
        CGROUP_V1(1),
        POLLING(0);

        private final int cgroupVersion;

        Kind(int cgroupVersion) {
            this.cgroupVersion = cgroupVersion;
        }

        int cgroupVersion() {
            return cgroupVersion;
        }

        @Override
        public String toString() {
            return this == POLLING ? "polling" : "cgroup v" + cgroupVersion;
        }
    }

    /** The best that works within the cgroup that this process is in. The label names what is made there. */
    static Confinement detect(String label) throws IOException {
        return detect(label, Path.of("/proc/self"));
    }

    static Confinement detect(String label, Path process) throws IOException {
        for (Kind kind : List.of(Kind.CGROUP_V2, Kind.CGROUP_V1)) {
            try {
                Optional<Path> own = Cgroups.own(process, kind);
                if (own.isPresent()) {
                    Path parent = kind == Kind.CGROUP_V2 ? Cgroups.delegate(own.get(), label) : own.get();
                    Files.delete(Files.createDirectories(parent.resolve(label)));
                    return new Confinement(kind, parent);
                }
            } catch (IOException e) {
                LOG.info("Cannot limit memory with {}: {}", kind, e.toString());
            }
        }
        return POLLING;
    }
}
