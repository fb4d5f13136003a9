package io.muster.app;

import io.muster.agent.Hardware;
import io.muster.config.ClusterFile;
import io.muster.config.Machine;
import io.muster.controller.BootServer;
import io.muster.core.head.Design;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** What the managing of whole clusters needs of this program and of the machine that it runs on. */
public final class ThisMuster {
    private ThisMuster() {}

    /** The words that start another process of it. */
    public static List<String> command() {
        return List.of(
                Installation.current().program("launch").toString(),
                Installation.java().toString());
    }

    /** All of it, with a Java runtime, as a file in that folder. */
    public static BootServer.Bundle pack(Path folder) throws IOException, InterruptedException {
        return new Packing(Installation.current(), folder).pack(true);
    }

    /** The text of one of the shell scripts by which machines boot. */
    public static String script(String name) throws IOException {
        try (InputStream body = Objects.requireNonNull(ThisMuster.class.getResourceAsStream(name))) {
            return new String(body.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    public static Design design(String name, byte[] content) throws IOException {
        return ClusterFile.design(name, content, new Machine(Hardware.detect()));
    }

    /** Runs a program in the user's place, at their terminal and in their locale, and returns its status. */
    public static int attend(List<String> command) throws IOException, InterruptedException {
        var builder = new ProcessBuilder(command);
        String locale = System.getProperty("muster.locale", "");
        builder.environment().compute("LC_ALL", (_, _) -> locale.isEmpty() ? null : locale);
        Process process = builder.inheritIO().start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
        return process.waitFor();
    }
}
