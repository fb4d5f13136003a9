package io.muster.app.clusters;

import io.muster.app.ThisMuster;
import io.muster.cloud.head.Depot;
import io.muster.core.head.Head;
import io.muster.core.value.ShellWord;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Writes a head's user data. Any user of the head may see it, so it has no configuration and no lasting secret. */
final class HeadScript {
    static final String BUNDLE = "muster.tar";

    private HeadScript() {}

    /** The script puts its log at {@code failure} if it cannot get as far as running Muster. */
    static String of(Head head, Depot depot, String digest, String failure) throws IOException {
        var script = new StringBuilder("#!/bin/sh\n");
        new TreeMap<>(Map.of(
                        "cloud", head.provider(),
                        "depot", depot.address(),
                        "digest", digest,
                        "metadata", head.boot().metadata()))
                .forEach((name, value) -> script.append(name + "=" + ShellWord.quote(value) + "\n"));
        script.append(function("download", depot.download(BUNDLE))).append(function("upload", depot.upload(failure)));
        return script + ThisMuster.script("machine.sh") + ThisMuster.script("head.sh");
    }

    private static String function(String name, Depot.Link link) {
        String headers = link.headers().entrySet().stream()
                .map(header -> " -H " + ShellWord.quote(header.getKey() + ": " + header.getValue()))
                .collect(Collectors.joining());
        return "%s() { transfer%s \"$@\" %s; }\n".formatted(name, headers, ShellWord.quote(link.url()));
    }
}
