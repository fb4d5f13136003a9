package io.muster.app.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.muster.commands.socket.GarbledStub;
import io.muster.config.cyclecloud.CycleCloudImporter;
import io.muster.config.importing.ImportOptions;
import io.muster.config.importing.Importer;
import io.muster.config.importing.Importers;
import io.muster.config.importing.Source;
import io.muster.config.slurm.SlurmImporter;
import io.muster.core.job.Dependency;
import io.muster.core.job.JobRef;
import io.muster.core.resource.Constraint;
import io.muster.core.resource.Counts;
import io.muster.core.resource.GresRequest;
import io.muster.core.value.BadInputException;
import io.muster.core.value.HostList;
import io.muster.core.value.IndexSet;
import io.muster.core.value.MemorySize;
import io.muster.core.value.Signal;
import io.muster.core.value.TimeLimit;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The ways in for text and bytes that Muster parses itself. Whatever the input, each must accept it or refuse it with a
 * message; any other exception is a finding. Jazzer calls the static methods, by way of {@code tools/fuzz}.
 */
public enum Target {
    SBATCH(input -> ReadOnlyShell.run(List.of("sbatch"), input)),
    PBS(input -> ReadOnlyShell.run(List.of("qsub"), input)),
    /** A command's name and arguments, one to a line: output formats, times, filters and updates. */
    COMMAND(input -> ReadOnlyShell.run(List.of(text(input).split("\n", -1)), new byte[0])),
    VALUES(input -> values(text(input))),
    TEMPLATE(input -> convert(new CycleCloudImporter(), text(input))),
    EXPRESSION(input -> convert(
            new CycleCloudImporter(),
            "[cluster c]\n[[nodearray n]]\nRegion = westeurope\nMachineType = Standard_D4s_v5\nMaxCount = "
                    + text(input))),
    SLURM_CONF(input -> slurmConf(text(input))),
    SOCKET(GarbledStub::says);

    private static final ImportOptions PARAMETERS =
            new ImportOptions("", "", Map.of("Cores", "9", "Spot", "true", "Sizes", "[\"a\", \"b\"]", "Empty", ""));
    private static final List<Consumer<String>> PARSERS = List.of(
            list -> {
                List<String> names = HostList.expand(list);
                if (names.size() < 1000 && names.stream().allMatch(HostList::isName)) {
                    assertThat(names).isEqualTo(names.isEmpty() ? List.of() : expandAgain(HostList.fold(names)));
                }
            },
            indices -> assertThat(IndexSet.parse(IndexSet.parse(indices).toString()))
                    .isEqualTo(IndexSet.parse(indices)),
            MemorySize::parse,
            TimeLimit::parse,
            Signal::parse,
            Dependency::parse,
            JobRef::parseList,
            Constraint::parse,
            GresRequest::parse,
            Counts::parse);

    private static Target fuzzed;

    private final Consumer<byte[]> parser;

    Target(Consumer<byte[]> parser) {
        this.parser = parser;
    }

    /** The arguments are a target's name, and the corpus to which its samples are added. */
    public static void fuzzerInitialize(String[] arguments) throws IOException {
        fuzzed = valueOf(arguments[0].toUpperCase(Locale.ROOT));
        for (byte[] sample : fuzzed.samples()) {
            Files.write(Path.of(arguments[1], "sample" + Arrays.hashCode(sample)), sample);
            fuzzed.take(sample);
        }
    }

    public static void fuzzerTestOneInput(byte[] input) {
        fuzzed.take(input);
    }

    void take(byte[] input) {
        parser.accept(input);
    }

    /** Good inputs to start from, and every input that once was a finding. Each follows a line of dashes. */
    List<byte[]> samples() throws IOException {
        if (this == SOCKET) {
            return GarbledStub.samples();
        }
        try (InputStream file = Target.class.getResourceAsStream("/fuzz/" + name().toLowerCase(Locale.ROOT))) {
            return Stream.of(text(file.readAllBytes()).strip().split("(^|\n)----\n"))
                    .skip(1)
                    .map(sample -> sample.getBytes(UTF_8))
                    .toList();
        }
    }

    private static void values(String text) {
        for (Consumer<String> parser : PARSERS) {
            try {
                parser.accept(text);
            } catch (BadInputException e) {
                assertThat(e.getMessage()).isNotBlank();
            }
        }
    }

    private static List<String> expandAgain(String folded) {
        try {
            return HostList.expand(folded);
        } catch (BadInputException e) {
            throw new AssertionError("Muster cannot read its own " + folded, e);
        }
    }

    /** An input may not name files of the machine to be read. */
    private static void slurmConf(String text) {
        if (!text.toLowerCase(Locale.ROOT).replaceAll("[^a-z]", "").contains("include")) {
            convert(new SlurmImporter(), text);
        }
    }

    private static void convert(Importer importer, String text) {
        var source = new Source("/nonexistent/fuzzed", text);
        var _ = importer.recognises(source);
        assertThat(Importers.convert(importer, source, PARAMETERS).findings())
                .allMatch(finding -> finding.text() != null);
    }

    private static String text(byte[] input) {
        return new String(input, UTF_8);
    }
}
