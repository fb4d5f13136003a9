package io.muster.config;

import io.muster.core.api.Layout;
import io.muster.core.cloud.RootVolume;
import io.muster.core.head.Design;
import io.muster.core.head.Head;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Reads the {@code head} section, and with {@code storage} makes a whole cluster of a file. */
final class HeadReader {
    private static final List<String> CLOUDS = List.of("ec2", "azure");
    private static final List<String> RENTED_KEYS =
            List.of("types", "zones", "rootVolume", "tags", "boot", "ec2", "azure");

    /** A head in a cloud has its machine to itself, so any block of ports will do. */
    private static final int USUAL_PORT = 7400;

    private HeadReader() {}

    static Design read(Section file, Layout layout) {
        Section head = file.section(
                "head",
                Stream.concat(Stream.of("provider", "port"), RENTED_KEYS.stream())
                        .toList());
        String provider = head.find("provider")
                .map(value -> value.matching("(?i)ec2|azure|local", "ec2, azure or local"))
                .orElse("local")
                .toLowerCase(Locale.ROOT);
        boolean local = provider.equals("local");
        for (String key : RENTED_KEYS) {
            head.refuse(key, local, "Only a head in a cloud has this. Leave it out, or give the head a provider.");
        }
        for (String cloud : CLOUDS) {
            head.refuse(cloud, !cloud.equals(provider), "This belongs to provider %s. Leave it out.".formatted(cloud));
        }
        List<String> zones = head.find("zones").map(GroupReader::some).orElse(List.of(""));
        head.refuse("zones", zones.size() > 1, "A head is in one zone. Name only that.");
        RootVolume volume = head.find("rootVolume").map(GroupReader::rootVolume).orElse(RootVolume.DEFAULT);
        Map<String, String> tags = head.find("tags")
                .map(value -> value.pairs(GroupReader::tagKey, Value::text))
                .orElse(Map.of());
        // A head never ends itself, so it has fewer keys than a node.
        Section boot =
                head.section("boot", List.of("beforeMounts", "mounts", "onStart", "onUpdate", "timeLimit", "metadata"));
        var design = new Design(
                new Head(
                        place(head, provider, volume, tags),
                        local ? List.of() : GroupReader.some(head.require("types")),
                        zones.getFirst(),
                        volume,
                        tags,
                        BootReader.read(boot),
                        boot.find("onUpdate").map(BootReader::scripts).orElse(List.of()),
                        head.find("port").map(port -> port.number(1, 65_516)).orElse(local ? 0 : USUAL_PORT)),
                StorageReader.read(file.find("storage"), provider),
                layout);
        Ec2DesignCheck.check(file, design);
        return design;
    }

    private static Head.Place place(Section head, String provider, RootVolume volume, Map<String, String> tags) {
        return switch (provider) {
            case "ec2" -> new Head.InEc2(Ec2HeadReader.read(head, volume, tags));
            case "azure" -> {
                AzureReader.checkMachine(head, volume, tags);
                yield new Head.InAzure(AzureHeadReader.read(head.require("azure")));
            }
            default -> new Head.Local();
        };
    }
}
