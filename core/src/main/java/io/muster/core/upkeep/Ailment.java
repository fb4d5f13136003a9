package io.muster.core.upkeep;

import java.util.List;

/** Something that {@code muster doctor} has found on some hosts. A warning keeps no job from running. */
public record Ailment(Check check, boolean warning, List<String> hosts, String problem, String fix) {
    /** In the order in which they are listed. */
    public enum Check {
        STORE,
        AGENTS,
        VERSIONS,
        CLOCKS,
        CERTIFICATES,
        CGROUPS,
        HARDWARE,
        USERS,
        NAMES,
        FOLDERS
    }
}
