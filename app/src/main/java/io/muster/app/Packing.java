package io.muster.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.muster.controller.BootServer;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** Packs this installation, with a Java runtime cut down to what a node uses, for machines that have neither. */
final class Packing implements BootServer.Packer {
    private static final String MODULES = "java.base,java.logging,java.naming,java.net.http,java.sql,jdk.httpserver,"
            + "jdk.management,jdk.net,jdk.security.auth,jdk.unsupported";

    /** Libraries that only a controller loads, by their packages. One that is not listed merely travels for nothing. */
    private static final List<String> CONTROLLERS_OWN = List.of(
            "software/amazon/awssdk/services/ec2/",
            "software/amazon/awssdk/services/iam/",
            "com/azure/",
            "com/microsoft/",
            "reactor/",
            "com/sun/jna/",
            "com/fasterxml/jackson/core/",
            "com/fasterxml/jackson/databind/",
            "com/fasterxml/jackson/datatype/",
            "io/fabric8/",
            "org/sqlite/",
            "org/postgresql/",
            "org/flywaydb/",
            "org/eclipse/angus/");

    private final Installation installation;
    private final Path folder;
    private BootServer.@Nullable Bundle bundle;

    /** The folder is the controller's own. */
    Packing(Installation installation, Path folder) {
        this.installation = installation;
        this.folder = folder;
    }

    @Override
    public synchronized BootServer.Bundle bundle() throws IOException, InterruptedException {
        if (bundle == null) {
            bundle = pack(false);
        }
        return bundle;
    }

    /** A head runs a controller, and so gets every library. */
    BootServer.Bundle pack(boolean forHead) throws IOException, InterruptedException {
        Path file = Files.createDirectories(folder).resolve("bundle.tar");
        Path root = installation.folder();
        var command = new ArrayList<>(
                List.of("tar", "--create", "--file", file.toString(), "--dereference", "--owner=0", "--group=0"));
        command.addAll(List.of("--mode=u=rwX,go=rX", "--transform=s,^\\.,runtime,", "--directory", root.toString()));
        command.add("libexec");
        try (Stream<Path> files = Files.walk(root.resolve("lib"))) {
            for (Path jar : files.filter(Files::isRegularFile).sorted().toList()) {
                if (forHead || isForNodes(jar)) {
                    command.add(root.relativize(jar).toString());
                }
            }
        }
        command.addAll(List.of("--directory", runtime(installation, folder).toString(), "."));
        run(command);
        return new BootServer.Bundle(
                file,
                run(List.of("sha256sum", "--zero", file.toString())).substring(0, 64),
                run(List.of("uname", "-m")));
    }

    /** It takes a while, so it is kept with the installation, for every cluster that may write there. */
    private static synchronized Path runtime(Installation installation, Path folder)
            throws IOException, InterruptedException {
        Path jlink = Installation.java().resolveSibling("jlink");
        if (!Files.exists(jlink)) {
            return Path.of(System.getProperty("java.home"));
        }
        Path cache = Files.isWritable(installation.folder()) ? installation.folder() : folder;
        Path runtime = cache.resolve("runtime-%s-%x".formatted(Runtime.version(), MODULES.hashCode()));
        try (FileChannel turn = FileChannel.open(cache.resolve("runtime.lock"), CREATE, WRITE)) {
            turn.lock();
            if (!Files.exists(runtime)) {
                Path draft = cache.resolve("runtime.draft");
                run(List.of("rm", "-rf", draft.toString()));
                run(List.of(
                        jlink.toString(),
                        "-J-XX:TieredStopAtLevel=1",
                        "--add-modules=" + MODULES,
                        "--compress=zip-6",
                        "--no-header-files",
                        "--no-man-pages",
                        "--output=" + draft));
                Files.move(draft, runtime, StandardCopyOption.ATOMIC_MOVE);
            }
        }
        return runtime;
    }

    private static boolean isForNodes(Path jar) throws IOException {
        try (var zip = new ZipFile(jar.toFile())) {
            return zip.stream().noneMatch(entry -> CONTROLLERS_OWN.stream().anyMatch(entry.getName()::startsWith));
        }
    }

    private static String run(List<String> command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
        if (process.waitFor() != 0) {
            throw new IOException("%s failed: %s".formatted(command.getFirst(), output));
        }
        return output;
    }
}
