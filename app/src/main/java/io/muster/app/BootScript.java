package io.muster.app;

import io.muster.core.cloud.Boot;
import io.muster.core.cloud.Group;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Writes what a new machine runs. It says only where the controller is, how to know it, and the launch's pass. The digest, mounts and hooks
 * are fetched from there, so its size is the same for every site and an upgrade does not change it.
 *
 * @param controllers the controller's host names or addresses, IPv6 ones in brackets
 * @param authority the certificate of the cluster's authority, as PEM
 */
record BootScript(List<String> controllers, Ports ports, String authority) {
    Boot of(Group group, String pass) throws IOException {
        var script = new StringBuilder("#!/bin/sh\n");
        new TreeMap<>(Map.of(
                        "cloud", group.venue().provider(),
                        "launch", pass,
                        "controllers", String.join(" ", controllers),
                        "port", Integer.toString(ports.first()),
                        "authority", authority.strip(),
                        "metadata", group.boot().metadata(),
                        "patience", Long.toString(group.boot().orphanTimeout().toSeconds()),
                        "shutdown", group.boot().shutdown()))
                .forEach((name, value) -> script.append(name + "=" + UserFiles.quote(value) + "\n"));
        script.append(ThisMuster.script("machine.sh")).append(ThisMuster.script("boot.sh"));
        return new Boot(script.toString(), List.of("/bin/sh", "-c", script.toString()));
    }
}
