package io.muster.config.cyclecloud;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The scheduler that a template installs, whose habits decide the queues and what counts as a CPU. */
enum Flavour {
    SLURM,
    PBS,
    OTHER;

    static Flavour of(List<Role> roles) {
        String signs = roles.stream()
                .flatMap(role -> Stream.concat(
                        role.keys("").stream(), role.peek("configuration.run_list").map(Role.Given::text).stream()))
                .collect(joining(" "))
                .toLowerCase(Locale.ROOT);
        return signs.contains("slurm") ? SLURM : signs.contains("pbs") ? PBS : OTHER;
    }
}
