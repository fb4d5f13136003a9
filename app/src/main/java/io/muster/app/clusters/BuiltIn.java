package io.muster.app.clusters;

import io.muster.app.ThisMuster;
import io.muster.commands.text.Texts;
import io.muster.config.ClusterFile;
import io.muster.core.head.Draft;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The templates that come with Muster. A parameter's value only ever becomes a value of the file, never its syntax. */
public enum BuiltIn {
    SLURM("CPU nodes, for Slurm's commands", "batch", "cpu", "c6i.xlarge", "Standard_F4s_v2"),
    PBS("CPU nodes in the queue workq, for PBS's commands", "workq", "execute", "c6i.xlarge", "Standard_F4s_v2"),
    GPU("GPU nodes that are checked before each job", "gpu", "gpu", "g4dn.xlarge", "Standard_NC4as_T4_v3");

    private static final List<String> PROVIDERS = List.of("local", "ec2", "azure");
    private static final String WORD = "[\\w./:()-]+";
    private static final String COUNT = "\\d{1,4}";

    private final String purpose;
    private final String partition;
    private final String stem;
    private final String ec2Type;
    private final String azureType;

    /**
     * One field of a template's form.
     *
     * @param usual empty for none
     * @param pattern what a value must match
     */
    public record Parameter(String name, String usual, boolean required, String pattern, String meaning) {}

    BuiltIn(String purpose, String partition, String stem, String ec2Type, String azureType) {
        this.purpose = purpose;
        this.partition = partition;
        this.stem = stem;
        this.ec2Type = ec2Type;
        this.azureType = azureType;
    }

    public static Optional<BuiltIn> named(String word) {
        return Stream.of(values())
                .filter(each -> each.word().equalsIgnoreCase(word))
                .findFirst();
    }

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String purpose() {
        return purpose;
    }

    /** Which there are depends on the first, {@code provider}. */
    public List<Parameter> parameters(String provider) {
        var all = new ArrayList<>(List.of(
                optional("provider", "local", String.join("|", PROVIDERS), "local, ec2 or azure"),
                optional("maxNodes", "8", "(?!0)" + COUNT, "How many nodes there may be, from 1 to 9999"),
                optional("keepNodes", "0", COUNT, "How many of them run even when idle"),
                optional("idleTimeout", "5m", "(\\d+[smhd])+", "How long any other stays idle, like 30s or 5m")));
        switch (provider) {
            case "ec2" ->
                all.addAll(List.of(
                        new Parameter("region", "", true, WORD, "A region, like eu-west-1"),
                        optional("subnet", "", WORD, "A subnet's id; without it, the default VPC is used"),
                        optional("headType", "t3a.medium", WORD, "The head's instance type"),
                        optional("nodeType", ec2Type, "[\\w.,-]+", "The nodes' types, in order of preference"),
                        optional("keyPair", "", ".+", "A key pair for SSH; without it, connect uses Session Manager")));
            case "azure" ->
                all.addAll(List.of(
                        new Parameter("region", "", true, WORD, "A region, like westeurope"),
                        optional("subscription", "", WORD, "A subscription's id, if the credentials see several"),
                        optional("resourceGroup", "", WORD, "The resource group; without it, one is made"),
                        optional("subnet", "", WORD, "group/network/subnet; without it, a network is made"),
                        optional("headType", "Standard_D2s_v5", WORD, "The head's size"),
                        optional("nodeType", azureType, "[\\w.,-]+", "The nodes' sizes, in order of preference")));
            default -> {
                all.add(optional("cpus", "4", "(?!0)" + COUNT, "Each node's number of CPUs"));
                all.add(optional("memory", "8G", "\\d+[MGT]", "Each node's memory, like 8G"));
                if (this == GPU) {
                    all.add(optional("gpus", "1", "[1-9]\\d?", "Each node's number of simulated GPUs"));
                }
                return all;
            }
        }
        all.addAll(List.of(
                optional("image", "", WORD, "The image of the head and the nodes"),
                optional("spot", "false", "true|false", "true to try spot machines first, or false"),
                optional(
                        "sshFrom",
                        "",
                        "[\\d./,]+",
                        "The address ranges that may reach the head by SSH, like 203.0.113.0/24"),
                optional("user", "", "[\\w.-]+", "The name of a user to make, with sudo, beside the image's own"),
                optional("sshKey", "", "(ssh|ecdsa|sk)-\\S+ \\S+( .*)?", "That user's public key, as in a .pub file")));
        return all;
    }

    /** The {@code cluster.yaml}. All that is wrong with the parameters is thrown in one go. */
    public String yaml(Map<String, String> given) throws IOException {
        Map<String, String> values = values(given);
        String provider = values.getOrDefault("provider", "");
        Draft file = Draft.empty();
        Draft nodes = Draft.empty();
        nodes.set("names", "%s[1-%s]".formatted(stem, values.get("maxNodes")));
        nodes.set("provider", provider);
        copy(values, nodes.child("elastic"), "keepNodes=keep", "idleTimeout");
        if (provider.equals("local")) {
            copy(values, nodes, "cpus", "memory");
            if (this == GPU) {
                nodes.child("gpus").keys().putAll(Map.of("type", "t4", "simulated", true));
                copy(values, nodes.child("gpus"), "gpus=count");
            }
        } else {
            rent(provider, values, file, nodes);
        }
        file.set("nodes", List.of(nodes.keys()));
        file.set("partitions", List.of(Map.of("name", partition)));
        if (this == GPU) {
            file.child("gpuHealth").child("parallelCluster").set("partitions", List.of(partition));
        }
        file.child("homeFiles")
                .set("demo/runpi.sh", ThisMuster.script(this == PBS ? "demo/runpi-pbs.sh" : "demo/runpi-slurm.sh"));
        file.child("homeFiles").set("demo/pi.sh", ThisMuster.script("demo/pi.sh"));
        return new String(ClusterFile.print(file), StandardCharsets.UTF_8);
    }

    private static void rent(String provider, Map<String, String> values, Draft file, Draft nodes) {
        Draft head = file.child("head");
        head.set("provider", provider);
        copy(values, head, "headType=types");
        copy(values, head.child(provider), "region", "image", "sshFrom");
        copy(values, nodes, "nodeType=types");
        copy(values, nodes.child(provider), "region", "image");
        if ("true".equals(values.get("spot"))) {
            nodes.set("markets", List.of("spot", "on-demand"));
        }
        if (provider.equals("ec2")) {
            copy(values, head, "subnet=zones");
            copy(values, nodes, "subnet=zones");
            copy(values, head.child(provider), "keyPair");
            copy(values, file.child("logs").child("cloudWatch"), "region");
        } else {
            copy(values, head.child(provider), "subscription", "resourceGroup", "subnet");
        }
        if (values.containsKey("user")) {
            addUser(file, values);
        }
    }

    /** From the parameters {@code user} and {@code sshKey}. */
    static void addUser(Draft file, Map<String, String> values) {
        Draft user = Draft.empty();
        copy(values, user, "user=name", "sshKey=sshKeys");
        user.set("uid", 20_001);
        user.set("sudo", true);
        file.set("users", List.of(user.keys()));
    }

    /** Each is a parameter's name, and after '=' the key, if that differs. */
    private static void copy(Map<String, String> values, Draft to, String... names) {
        for (String name : names) {
            String value = values.get(name.replaceFirst("=.*", ""));
            if (value != null) {
                to.set(name.replaceFirst(".*=", ""), name.endsWith("sshKeys") ? List.of(value) : value);
            }
        }
    }

    /** Those that are not empty. Names are taken in any case. */
    private Map<String, String> values(Map<String, String> given) {
        var left = new TreeMap<String, String>(String.CASE_INSENSITIVE_ORDER);
        left.putAll(given);
        String provider = left.getOrDefault("provider", "local").strip();
        if (!PROVIDERS.contains(provider)) {
            throw ClusterException.refused(
                    "'%s' is no provider. Write local, ec2 or azure.".formatted(Texts.printable(provider)));
        }
        List<Parameter> parameters = parameters(provider);
        var values = new HashMap<String, String>();
        var problems = new ArrayList<String>();
        for (Parameter parameter : parameters) {
            String value = Objects.requireNonNullElse(left.remove(parameter.name()), "")
                    .strip();
            value = value.isEmpty() ? parameter.usual() : value;
            if (value.isEmpty() ? parameter.required() : !value.matches(parameter.pattern())) {
                problems.add("Parameter %s %s. %s."
                        .formatted(
                                parameter.name(),
                                value.isEmpty() ? "is missing" : "cannot be '%s'".formatted(Texts.printable(value)),
                                parameter.meaning()));
            } else if (!value.isEmpty()) {
                values.put(parameter.name(), value);
            }
        }
        left.keySet()
                .forEach(name -> problems.add("With provider %s there is no parameter '%s'. There are: %s."
                        .formatted(
                                provider,
                                Texts.printable(name),
                                parameters.stream().map(Parameter::name).collect(Collectors.joining(", ")))));
        if (values.containsKey("sshKey") && !values.containsKey("user")) {
            problems.add("Parameter sshKey is for a user that is made. Add: -P user=NAME");
        }
        if (!problems.isEmpty()) {
            throw ClusterException.refused(String.join("\n", problems));
        }
        return values;
    }

    private static Parameter optional(String name, String usual, String pattern, String meaning) {
        return new Parameter(name, usual, false, pattern, meaning);
    }
}
