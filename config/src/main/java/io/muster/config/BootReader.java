package io.muster.config;

import io.muster.core.cloud.BootSettings;
import io.muster.core.cloud.BootSettingsBuilder;
import io.muster.core.cloud.Mount;
import io.muster.core.value.ShellWord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.ScalarNode;

/** Reads a group's {@code boot} section. */
final class BootReader {
    private static final Duration SECOND = Duration.ofSeconds(1);

    /** It stands in the user data, which has little room. */
    private static final int LONGEST_SHUTDOWN = 2000;

    private static final List<Key<BootSettingsBuilder>> KEYS = List.of(
            new Key<>("beforeMounts", (to, value) -> to.beforeMounts(scripts(value))),
            new Key<>("mounts", (to, value) -> to.mounts(mounts(value))),
            new Key<>("onStart", (to, value) -> to.onStart(scripts(value))),
            new Key<>("timeLimit", (to, value) -> to.timeLimit(value.duration(SECOND, Duration.ofDays(1)))),
            new Key<>("metadata", (to, value) -> to.metadata(url(value))),
            new Key<>("orphanTimeout", (to, value) -> to.orphanTimeout(value.duration(SECOND, Duration.ofDays(365)))),
            new Key<>("shutdown", (to, value) -> to.shutdown(shutdown(value))));

    private BootReader() {}

    static BootSettings read(Value value, String provider) {
        if (provider.equals("local")) {
            throw value.error("Local nodes share this machine, and have none to boot. Leave it out.");
        }
        var section = new Section(value, Key.names(KEYS));
        if (provider.equals("kubernetes")) {
            for (String key : List.of("metadata", "shutdown")) {
                section.find(key).ifPresent(given -> {
                    throw given.error("Only a virtual machine has this, not a pod. Leave it out.");
                });
            }
        }
        return read(section);
    }

    static BootSettings read(Section section) {
        BootSettingsBuilder settings = BootSettingsBuilder.builder(BootSettings.DEFAULT);
        section.applyTo(settings, KEYS);
        return settings.build();
    }

    static List<String> scripts(Value value) {
        return value.oneOrMore().stream()
                .map(hook -> hook.node() instanceof MappingNode
                        ? download(new Section(hook, List.of("url", "args")))
                        : hook.text())
                .toList();
    }

    /** A hook that fetches a script and runs it. Stock images have no client of S3, so Muster is that. */
    private static String download(Section keys) {
        String url = keys.require("url")
                .matching(
                        "https?://\\S+|s3://[a-z0-9.-]+/.+", "a script's address, which begins with https:// or s3://");
        String fetch = url.startsWith("s3:")
                ? "$MUSTER_PROGRAM s3-get %s \"$script\""
                : "curl -fsSL --globoff --retry 5 -o \"$script\" %s";
        String arguments = keys.find("args").map(Value::oneOrMore).orElse(List.of()).stream()
                .map(word ->
                        " " + ShellWord.quote(word.node() instanceof ScalarNode raw ? raw.getValue() : word.text()))
                .collect(Collectors.joining());
        return "script=$0.fetched\n%s\nchmod 700 \"$script\"\n\"$script\"%s"
                .formatted(fetch.formatted(ShellWord.quote(url)), arguments);
    }

    /** A mount that came after one below it would hide that. */
    private static List<Mount> mounts(Value value) {
        var mounts = new ArrayList<Mount>();
        for (Value item : value.items()) {
            Mount mount = mount(new Section(item, List.of("type", "source", "path", "options")));
            for (Mount earlier : mounts) {
                if ((earlier.path() + "/").startsWith(mount.path() + "/")) {
                    throw item.error("%s would hide the earlier mount on %s. Put it first, or give it another path."
                            .formatted(mount.path(), earlier.path()));
                }
            }
            mounts.add(mount);
        }
        return List.copyOf(mounts);
    }

    private static Mount mount(Section keys) {
        Mount.Kind kind = keys.find("type").map(BootReader::kind).orElse(Mount.Kind.NFS);
        return new Mount(
                kind,
                source(keys.require("source"), kind),
                path(keys.require("path")),
                keys.find("options").map(Value::words).orElse(List.of()));
    }

    static String source(Value source, Mount.Kind kind) {
        String text = kind == Mount.Kind.EFS && !source.text().contains(":") ? source.text() + ":/" : source.text();
        if (!text.matches("[\\w\\[][^\\s/]*:/.*")) {
            throw source.error("'%s' will not do. Write the server and its folder, like %s."
                    .formatted(text, kind == Mount.Kind.LUSTRE ? "10.0.0.5@tcp:/fsx" : "10.0.0.5:/export"));
        }
        return text;
    }

    static String path(Value place) {
        String path = HooksReader.absolutePath(place).replaceAll("/+", "/").replaceFirst("/$", "");
        if ("/var/lib/muster/".startsWith(path + "/")) {
            throw place.error("That would hide the node's own /var/lib/muster. Choose another path.");
        }
        return path;
    }

    private static Mount.Kind kind(Value value) {
        try {
            return Mount.Kind.valueOf(value.text().toUpperCase(Locale.ROOT));
        } catch (IllegalArgumentException _) {
            throw value.error("'%s' is not known. Write nfs, efs or lustre.".formatted(value.text()));
        }
    }

    private static String url(Value value) {
        return value.matching("https?://[\\w.:\\[\\]-]{1,260}/?", "a URL with no path, like http://[fd00:ec2::254]")
                .replaceFirst("/$", "");
    }

    private static String shutdown(Value value) {
        if (value.text().length() > LONGEST_SHUTDOWN) {
            throw value.error("It is over %d characters. Have a hook write a script, and name that here."
                    .formatted(LONGEST_SHUTDOWN));
        }
        return value.text();
    }
}
