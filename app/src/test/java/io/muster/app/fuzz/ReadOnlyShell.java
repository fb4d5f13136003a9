package io.muster.app.fuzz;

import io.muster.app.sim.PretendUsers;
import io.muster.app.sim.SimulatedCluster;
import io.muster.commands.Commands;
import io.muster.commands.shell.Invocation;
import io.muster.commands.shell.MemoryTerminal;
import io.muster.commands.shell.Shell;
import io.muster.commands.shell.Terminal;
import io.muster.core.api.Cluster;
import io.muster.core.api.Request;
import io.muster.core.api.UnavailableException;
import io.muster.core.user.Caller;
import io.muster.core.value.Bytes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/**
 * Runs the real commands on a cluster with a few jobs, which they cannot change or wait for, so that each input stands
 * alone. A submission is judged and placed, and then refused.
 */
final class ReadOnlyShell {
    private static final Set<String> WAITING = Set.of("awaitEnd", "follow", "news", "flush", "attach");
    private static final SimulatedCluster SITE = site();
    private static final Cluster CLUSTER = guarded(Cluster.class, SITE.controller());

    private ReadOnlyShell() {}

    static void run(List<String> words, byte[] input) {
        if (Commands.NAMES.contains(words.getFirst()) && words.stream().noneMatch(word -> word.contains("\0"))) {
            Invocation invocation = Invocation.of(
                            Caller.ROOT, "/work", words.getFirst(), words.subList(1, words.size()))
                    .withRawEnvironment(Bytes.ofUtf8("TZ=UTC\0"))
                    .withInteractive(true);
            Terminal terminal = guarded(Terminal.class, new MemoryTerminal(Bytes.of(input), ""));
            new Shell(invocation, terminal, CLUSTER, new PretendUsers(), SITE::now).run(Commands.DISPATCH);
        }
    }

    private static <T> T guarded(Class<T> type, T real) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (_, method, arguments) -> {
                    boolean changes = method.getName().equals("request");
                    if (changes && arguments[1] instanceof Request.Submit submit) {
                        SITE.controller().estimate(Caller.ROOT, submit);
                    }
                    if (changes || WAITING.contains(method.getName())) {
                        throw new UnavailableException("This cluster is only looked at");
                    }
                    try {
                        return method.invoke(real, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }

    private static SimulatedCluster site() {
        try {
            Path folder = Files.createTempDirectory("muster-fuzz");
            SimulatedCluster site = SimulatedCluster.standard(folder);
            site.exit(site.submit("-J done"), 3);
            site.submit("-N 2 -J running");
            site.submit("-p gpu --gres=gpu:4 --array=1-5");
            site.submit("-d afterok:2 --comment=waits");
            site.pass(Duration.ofSeconds(90));
            folder.toFile().deleteOnExit();
            List.of(folder.toFile().listFiles()).forEach(java.io.File::deleteOnExit);
            return site;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
