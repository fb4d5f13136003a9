package io.muster.config.importing;

import io.muster.config.ClusterFile;
import io.muster.config.ConfigException;
import io.muster.config.Machine;
import io.muster.config.YamlFile;
import io.muster.config.cyclecloud.CycleCloudImporter;
import io.muster.config.parallelcluster.ParallelClusterImporter;
import io.muster.config.slurm.SlurmImporter;
import io.muster.core.node.NodeSpec;
import io.muster.core.value.BadInputException;
import io.muster.core.value.MemorySize;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** Recognises a file's format, and imports it. */
public final class Importers {
    /** The format of a file that needs no import. */
    public static final String OWN_FORMAT = "cluster.yaml";

    /** The first that recognises a file gets it. */
    private static final List<Importer> ALL =
            List.of(ParallelClusterImporter.LENIENT, new CycleCloudImporter(), new SlurmImporter());

    /** An importer states the size of each local node. */
    private static final Machine ANY_MACHINE = new Machine(NodeSpec.of("localhost", 1, new MemorySize(1024)));

    private Importers() {}

    /** A file that is in no foreign format is taken for a {@code cluster.yaml}, and comes back as it is. */
    public static Imported convert(Source source, ImportOptions options) {
        Optional<Importer> importer =
                ALL.stream().filter(each -> each.recognises(source)).findFirst();
        return importer.map(found -> convert(found, source, options))
                .orElseGet(() -> new Imported(OWN_FORMAT, source.text(), List.of()));
    }

    /** What a template asks for, in its own order. Other files ask for nothing. */
    public static List<Parameter> parameters(Source source, ImportOptions options) {
        try {
            return ALL.stream()
                    .filter(each -> each.recognises(source))
                    .findFirst()
                    .map(importer -> importer.parameters(new Conversion(source, options)))
                    .orElse(List.of());
        } catch (Conversion.Hopeless _) {
            throw new BadInputException(
                    source.name() + " has too many mistakes to be read. See them with: muster import");
        }
    }

    public static Imported convert(Importer importer, Source source, ImportOptions options) {
        var conversion = new Conversion(source, options);
        String yaml = "";
        try {
            importer.read(conversion);
            yaml = YamlText.of(conversion.cluster().toMap());
            if (!conversion.hasErrors()) {
                check(yaml.getBytes(StandardCharsets.UTF_8), conversion);
            }
        } catch (Conversion.Hopeless _) {
            // The findings say so.
        }
        return new Imported(importer.format(), yaml, conversion.findings());
    }

    /** Has Muster's own reader judge the result, and traces each complaint back to the line that led to it. */
    private static void check(byte[] yaml, Conversion conversion) {
        try {
            var _ = ClusterFile.parse(OWN_FORMAT, yaml, ANY_MACHINE);
        } catch (ConfigException e) {
            for (ConfigException.Mistake mistake : e.mistakes()) {
                var path = new ArrayList<Object>();
                if (mistake.line() > 0) {
                    descend(YamlFile.compose(OWN_FORMAT, yaml), mistake.line(), path);
                }
                conversion.error(conversion.cluster().origin(path), "", mistake.problem());
            }
        }
    }

    /** Adds the keys and indices that lead to what is written on a line. */
    private static void descend(Node node, int line, List<Object> path) {
        if (node instanceof MappingNode group) {
            group.getValue().reversed().stream()
                    .filter(entry -> YamlFile.line(entry.getKeyNode()) <= line)
                    .findFirst()
                    .ifPresent(entry -> {
                        path.add(((ScalarNode) entry.getKeyNode()).getValue());
                        descend(entry.getValueNode(), line, path);
                    });
        } else if (node instanceof SequenceNode list) {
            int begun = (int) list.getValue().stream()
                    .filter(item -> YamlFile.line(item) <= line)
                    .count();
            if (begun > 0) {
                path.add(begun - 1);
                descend(list.getValue().get(begun - 1), line, path);
            }
        }
    }
}
