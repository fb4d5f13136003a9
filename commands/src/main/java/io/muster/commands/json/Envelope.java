package io.muster.commands.json;

import io.muster.commands.option.OptionTable;
import io.muster.commands.shell.Shell;
import io.muster.core.api.Cluster;
import io.muster.core.user.Caller;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** What every answer has around its own fields: who asked what, the errors and the warnings. */
public final class Envelope {
    /** A failure half way must not leave what passes for a whole answer, so nothing is closed unasked. */
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .disable(SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET, StreamWriteFeature.AUTO_CLOSE_CONTENT)
            .build();

    private final Doc meta = new Doc();
    private final List<Doc> errors = new ArrayList<>();
    private final List<Doc> warnings = new ArrayList<>();

    private Envelope() {}

    private Envelope(Cluster cluster, Caller caller, Version version) {
        List<String> release = List.of(OptionTable.SLURM_VERSION.split("\\."));
        meta.blank("plugin.type plugin.name client.source")
                .text("plugin.data_parser", "data_parser/" + version.name())
                .text("plugin.accounting_storage", "accounting_storage/slurmdbd")
                .text("client.user", caller.user().name())
                .text("client.group", caller.group().name())
                .empty("command")
                .text("slurm.version.major", release.get(0))
                .text("slurm.version.micro", release.get(2))
                .text("slurm.version.minor", release.get(1))
                .text("slurm.release", OptionTable.SLURM_VERSION)
                .text("slurm.cluster", cluster.about().settings().name());
    }

    /**
     * For a call over HTTP.
     *
     * @param daemon slurmctld or slurmdbd, whichever would have answered
     * @param source the client's address
     */
    public static Envelope ofCall(Cluster cluster, Caller caller, Version version, String daemon, String source) {
        var envelope = new Envelope(cluster, caller, version);
        envelope.meta
                .text("plugin.type", "openapi/" + daemon)
                .text("plugin.name", "Slurm OpenAPI " + daemon)
                .text("client.source", source);
        return envelope;
    }

    /** One that says nothing about the cluster. */
    public static Envelope bare() {
        return new Envelope();
    }

    /** Prints a command's answer. */
    public static void print(Shell shell, Version version, Body body) {
        var envelope = new Envelope(shell.cluster(), shell.caller(), version);
        envelope.meta.words(
                "command",
                Stream.concat(Stream.of(shell.name()), shell.invocation().arguments().stream())
                        .toList());
        envelope.write(body, new OutputStream() {
            @Override
            public void write(int value) {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int from, int count) {
                shell.terminal().out(Arrays.copyOfRange(bytes, from, from + count));
            }
        });
    }

    public void fail(String description, int number, String error, String source) {
        errors.add(new Doc()
                .text("description", description)
                .put("error_number", number)
                .text("error", error)
                .text("source", source));
    }

    public void warn(String description, String source) {
        warnings.add(new Doc().text("description", description).text("source", source));
    }

    public void write(Body body, OutputStream target) {
        // Scripts grep Slurm's JSON for lines such as "job_id": 12.
        var layout = new DefaultPrettyPrinter(Separators.createDefaultInstance()
                        .withObjectNameValueSpacing(Separators.Spacing.AFTER)
                        .withArrayEmptySeparator(""))
                .withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE);
        try (JsonGenerator out = MAPPER.writer().with(layout).createGenerator(target)) {
            out.writeStartObject();
            body.and(new Doc().put("meta", meta).docs("errors", errors.stream()).docs("warnings", warnings.stream()))
                    .write(out);
            out.writeEndObject();
            out.writeRaw('\n');
        }
    }
}
