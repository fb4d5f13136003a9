package io.muster.cloud.ec2;

import io.muster.core.cloud.AwsAccess;
import io.muster.core.cloud.Ec2Template;
import io.muster.core.value.ShellWord;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import software.amazon.awssdk.services.ec2.model.Instance;
import software.amazon.awssdk.services.ec2.model.InstanceStateName;
import tools.jackson.databind.json.JsonMapper;

/** How a head is logged in to: by SSH, by SSH through Session Manager, or by Session Manager alone. */
record Connection(Estate estate, Instance head) {
    /** Words of an image's name, and whom its maker lets in. */
    private static final List<Map.Entry<String, String>> IMAGE_USERS =
            List.of(Map.entry("ubuntu", "ubuntu"), Map.entry("rocky", "rocky"), Map.entry("debian", "admin"));

    /** Without a key pair, SSH is for one who names a key or has one declared. */
    List<String> commandLine(String named, List<String> arguments) {
        if (head.state().name() != InstanceStateName.RUNNING) {
            throw new Unfit("The head node is %s. Start the cluster first."
                    .formatted(head.state().name()));
        }
        String user = named.isEmpty() ? userOfImage() : named;
        if (!user.matches("\\w[\\w.@-]*")) {
            throw new Unfit("'%s' is not a user's name.".formatted(user));
        }
        boolean hasKey = head.keyName() != null
                || (!arguments.isEmpty() && arguments.getFirst().startsWith("-"))
                || estate.design().layout().settings().logins().users().stream()
                        .anyMatch(login ->
                                login.name().equals(user) && !login.sshKeys().isEmpty());
        if (!hasKey) {
            // As ssh does, the words are joined for the user's shell to read.
            String command = "sudo su -l " + user
                    + (arguments.isEmpty() ? "" : " -c " + ShellWord.quote(String.join(" ", arguments)));
            return session(
                    "AWS-StartInteractiveCommand",
                    JsonMapper.shared().writeValueAsString(Map.of("command", List.of(command))));
        }
        var words = new ArrayList<>(List.of("ssh"));
        if (head.publicIpAddress() != null && !estate.settings().sshFrom().isEmpty()) {
            words.add(user + "@" + head.publicIpAddress());
        } else {
            String tunnel = session("AWS-StartSSHSession", "portNumber=22").stream()
                    .map(ShellWord::quote)
                    .collect(Collectors.joining(" "));
            words.addAll(List.of("-o", "ProxyCommand=" + tunnel.replace("%", "%%"), user + "@" + head.instanceId()));
        }
        words.addAll(arguments);
        return words;
    }

    private List<String> session(String document, String parameters) {
        AwsAccess access = estate.settings().access();
        var words = new ArrayList<>(List.of("aws", "ssm", "start-session", "--region", access.region()));
        if (!access.profile().isEmpty()) {
            words.addAll(List.of("--profile", access.profile()));
        }
        if (!access.endpoint().isEmpty()) {
            words.addAll(List.of("--endpoint-url", access.endpoint()));
        }
        words.addAll(List.of("--target", head.instanceId(), "--document-name", document, "--parameters", parameters));
        return words;
    }

    private String userOfImage() {
        Ec2Template template = estate.settings().machine();
        String name = template.image().isEmpty()
                ? template.os().name()
                : estate
                        .ec2()
                        .ask(client ->
                                client.describeImages(ask -> ask.filters(Estate.filter("image-id", template.image()))))
                        .images()
                        .stream()
                        .map(image -> image.name() + " " + image.description())
                        .collect(Collectors.joining());
        return IMAGE_USERS.stream()
                .filter(known -> name.toLowerCase(Locale.ROOT).contains(known.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse("ec2-user");
    }
}
