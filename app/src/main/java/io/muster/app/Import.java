package io.muster.app;

import io.muster.agent.Hardware;
import io.muster.app.clusters.Emulation;
import io.muster.app.clusters.Recipe;
import io.muster.commands.option.CommandLine;
import io.muster.commands.option.Option;
import io.muster.commands.option.OptionTable;
import io.muster.commands.text.Texts;
import io.muster.config.ClusterFile;
import io.muster.config.Machine;
import io.muster.config.importing.Finding;
import io.muster.config.importing.ImportOptions;
import io.muster.config.importing.Imported;
import io.muster.config.importing.Importers;
import io.muster.config.importing.Source;
import io.muster.core.value.BadInputException;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** {@code muster import}, which needs no cluster and no cloud. */
final class Import {
    private static final OptionTable<Import> OPTIONS = new OptionTable<>(
            "muster import",
            """
            FILE
            Prints the cluster.yaml that is equivalent to a ParallelCluster configuration, a CycleCloud template or a
            slurm.conf; - is stdin. Every setting that is not carried over is listed on stderr, with its line.""",
            2,
            List.of(
                    Option.of(
                            "--name=NAME",
                            "The cluster's name; without it, the one in the file, else the file's own",
                            (to, value) -> to.name = value),
                    Option.of("--region=REGION", "For a file that names none", (to, value) -> to.region = value),
                    Option.of(
                            "-P, --parameter=NAME=VALUE",
                            "A parameter of a template; may be repeated",
                            Import::parameter),
                    Option.of(
                            "-p, --parameters=FILE",
                            "More of them, as JSON, YAML or lines of NAME=VALUE; -P wins",
                            (to, value) -> to.parameterFile = value),
                    Option.of(
                            "-c, --cluster=NAME",
                            "Which of a template's clusters to take; without it, the first",
                            (to, value) -> to.cluster = value),
                    Option.of(
                            "--emulate",
                            "Make every node local, at its size and with simulated GPUs, for muster up --config",
                            (to, _) -> to.emulate = true)));

    private final Map<String, String> parameters = new LinkedHashMap<>();
    private String name = "";
    private String region = "";
    private String parameterFile = "";
    private String cluster = "";
    private boolean emulate;

    private Import() {}

    static int run(List<String> words, PrintStream out, PrintStream err) throws IOException {
        CommandLine<Import> line = OPTIONS.parse(words, false);
        if (line.has("help") || line.has("usage")) {
            out.print(OPTIONS.help());
            return 0;
        }
        if (line.has("version")) {
            Main.printVersion();
            return 0;
        }
        if (line.operands().size() != 1) {
            throw new LaunchException("Name one file: muster import FILE. See: muster import --help");
        }
        var command = new Import();
        OPTIONS.apply(line.options(), command);
        String file = line.operands().getFirst();
        return command.print(
                file.equals("-") ? Source.read("stdin", System.in) : Source.read(LaunchOptions.path(file)), out, err);
    }

    private int print(Source source, PrintStream out, PrintStream err) throws IOException {
        var values = new TreeMap<String, String>(String.CASE_INSENSITIVE_ORDER);
        if (!parameterFile.isEmpty()) {
            values.putAll(Recipe.parametersIn(LaunchOptions.path(parameterFile)));
        }
        values.putAll(parameters);
        Imported imported = Importers.convert(source, new ImportOptions(name, region, values, cluster));
        if (imported.format().equals(Importers.OWN_FORMAT)) {
            checkOwn(source);
            err.println(source.name() + " is a cluster.yaml already.");
        }
        List<Finding> errors = imported.errors();
        // Beside mistakes, what would be left out is only noise.
        (errors.isEmpty() ? imported.findings() : errors)
                .forEach(each -> err.println(Texts.printable(each.toString())));
        if (!errors.isEmpty()) {
            throw new LaunchException("This %s has %d mistake%s, so nothing is imported."
                    .formatted(imported.format(), errors.size(), errors.size() == 1 ? "" : "s"));
        }
        byte[] yaml = imported.yaml().getBytes(StandardCharsets.UTF_8);
        if (emulate) {
            Emulation emulation = Emulation.of(source.name(), yaml);
            emulation.omissions().forEach(omission -> err.println(Texts.printable(omission)));
            yaml = ClusterFile.print(emulation.file());
        }
        out.writeBytes(yaml);
        if (out.checkError()) {
            throw new LaunchException("The result could not be written. Check the disk, or the pipe.");
        }
        return 0;
    }

    private static void checkOwn(Source source) throws IOException {
        if (!ClusterFile.resembles(source.text())) {
            throw new LaunchException(
                    source.name()
                            + " is in no format that Muster imports. Name a ParallelCluster configuration (it has HeadNode and Scheduling), a CycleCloud template ([cluster NAME]) or a slurm.conf.");
        }
        var _ = ClusterFile.parse(
                source.name(), source.text().getBytes(StandardCharsets.UTF_8), new Machine(Hardware.detect()));
    }

    private void parameter(String pair) {
        int equals = pair.indexOf('=');
        if (equals < 1) {
            throw new BadInputException("Write NAME=VALUE.");
        }
        parameters.put(pair.substring(0, equals), pair.substring(equals + 1));
    }
}
