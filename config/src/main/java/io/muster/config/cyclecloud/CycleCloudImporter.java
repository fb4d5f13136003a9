package io.muster.config.cyclecloud;

import static java.util.stream.Collectors.joining;

import io.muster.config.importing.Conversion;
import io.muster.config.importing.Importer;
import io.muster.config.importing.Parameter;
import io.muster.config.importing.Source;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A cluster template of Azure CycleCloud. */
public final class CycleCloudImporter implements Importer {
    private static final Pattern SECTION =
            Pattern.compile("(?im)^\\h*+\\[++\\h*+(cluster|node|nodearray|parameters?)\\h++[^\\s,]");

    @Override
    public String format() {
        return "CycleCloud template";
    }

    @Override
    public boolean recognises(Source source) {
        return SECTION.matcher(source.text()).find();
    }

    @Override
    public void read(Conversion conversion) {
        Block file = TemplateReader.read(conversion);
        chosen(conversion, file).ifPresent(cluster -> {
            file.all("cluster").stream()
                    .filter(other -> !other.name().equals(cluster.name()))
                    .forEach(other -> conversion.notCarried(
                            other.place(),
                            other.title(),
                            "One cluster is imported at a time. Choose this one with --cluster %s."
                                    .formatted(other.name())));
            conversion.cluster().put("name", name(conversion, cluster), cluster.place());
            Parameters parameters = parameters(conversion, file, cluster);
            parameters.check();
            new Translation(conversion, cluster, parameters).write();
        });
    }

    @Override
    public List<Parameter> parameters(Conversion conversion) {
        Block file = TemplateReader.read(conversion);
        return chosen(conversion, file)
                .map(cluster -> parameters(conversion, file, cluster).describe())
                .orElse(List.of());
    }

    private static Parameters parameters(Conversion conversion, Block file, Block cluster) {
        List<Block> declared = Stream.concat(file.all("parameter").stream(), cluster.all("parameter").stream())
                .toList();
        return new Parameters(conversion, declared, name(conversion, cluster));
    }

    /** The one that is asked for, else the one that has the new cluster's name, else the first. */
    private static Optional<Block> chosen(Conversion conversion, Block file) {
        List<Block> all = file.all("cluster");
        String asked = conversion.options().cluster();
        String wanted = asked.isEmpty() ? conversion.options().name() : asked;
        Optional<Block> chosen = all.stream()
                .filter(cluster -> cluster.name().equalsIgnoreCase(wanted))
                .findFirst()
                .or(() -> all.stream().filter(_ -> asked.isEmpty()).findFirst());
        if (chosen.isEmpty()) {
            conversion.error(
                    file.place(),
                    "",
                    all.isEmpty()
                            ? "The template has no cluster. Begin it with [cluster NAME]."
                            : "The template has no cluster %s. Choose from %s."
                                    .formatted(
                                            asked, all.stream().map(Block::name).collect(joining(", "))));
        }
        return chosen;
    }

    private static String name(Conversion conversion, Block cluster) {
        if (!conversion.options().name().isEmpty()) {
            return conversion.options().name();
        }
        String own = cluster.name()
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^a-z0-9]+", "-")
                .replaceAll("^[^a-z]+|(?<=.{30}).*", "")
                .replaceFirst("-$", "");
        return own.isEmpty() ? conversion.clusterName() : own;
    }
}
