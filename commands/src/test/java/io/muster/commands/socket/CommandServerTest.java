package io.muster.commands.socket;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.muster.commands.shell.Command;
import io.muster.commands.shell.CommandException;
import io.muster.commands.shell.Invocation;
import io.muster.commands.shell.Shell;
import io.muster.commands.shell.Terminal;
import io.muster.core.api.Cluster;
import io.muster.core.api.Stay;
import io.muster.core.api.UnavailableException;
import io.muster.core.job.ProcessLimit;
import io.muster.core.user.Identity;
import io.muster.core.user.UserDirectory;
import io.muster.core.value.Bytes;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The real C stub against the real server, with commands made for the purpose. */
@Timeout(120)
class CommandServerTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private static final Cluster NO_CLUSTER = (Cluster)
            Proxy.newProxyInstance(Cluster.class.getClassLoader(), new Class<?>[] {Cluster.class}, (_, method, _) -> {
                if (method.getName().equals("stay")) {
                    return Stay.UNCOUNTED;
                }
                throw new UnsupportedOperationException(method.getName());
            });

    @TempDir
    Path home;

    private CommandServer server;

    @BeforeEach
    void installStub() throws IOException {
        StubProgram.install(home, "sbatch", "squeue");
    }

    @AfterEach
    void stopServer() throws IOException {
        if (server != null) {
            server.close();
        }
    }

    @Test
    void aCommandLearnsHowAndByWhomItWasCalled() throws Exception {
        var seen = new AtomicReference<Invocation>();
        serve(shell -> {
            seen.set(shell.invocation());
            shell.println(shell.variable("COLOUR").orElseThrow());
            shell.errorLine("to stderr");
            shell.println(
                    shell.caller().user().id() + " " + shell.caller().group().id());
            return 7;
        });

        assertThat(sh("umask 027; ulimit -S -n 99; COLOUR=$'gr\\xc3\\xbcn' ./sbatch '' $'\\xff' 'a b'; echo $?"))
                .isEqualTo("grün\nto stderr\n" + sh("echo $(id -u) $(id -g)") + "7\n");
        assertThat(seen.get().name()).isEqualTo("sbatch");
        assertThat(seen.get().rawArguments()).map(Bytes::raw).containsExactly("", "\u00ff", "a b");
        assertThat(seen.get().folder()).isEqualTo(home.toRealPath().toString());
        assertThat(seen.get().umask()).isEqualTo(0b000_010_111);
        assertThat(seen.get().limits()).contains(new ProcessLimit(ProcessLimit.Kind.NOFILE, 99));
        assertThat(seen.get().interactive()).isFalse();
    }

    @Test
    void theStubReadsAndWritesFilesAndSaysWhyItCannot() throws Exception {
        serve(withFiles(shell -> {
            Terminal terminal = shell.terminal();
            terminal.writeFile("copy", terminal.readFile("original", 2, 3));
            shell.println(terminal.readLine().orElseThrow() + "|"
                    + terminal.readInput(4).utf8());
            terminal.readFile("missing", 0, 1);
        }));

        assertThat(sh("echo abcdefg >original; printf 'one\\nand more' | ./sbatch; cat copy"))
                .isEqualTo("one|and \nNo such file or directory\ncde");
    }

    @Test
    void aResumedCommandHasItsIdItsNoteAndItsPipesAgain() throws Exception {
        var firstId = new CompletableFuture<Long>();
        Command command = withFiles(shell -> {
            String piped = shell.terminal().readInput(99).utf8()
                    + shell.terminal()
                            .readFile(shell.invocation().arguments().getFirst(), 0, 99)
                            .utf8();
            if (shell.invocation().resumeNote().isEmpty()) {
                shell.println("submitted");
                shell.terminal().resumable("job 5", PATIENCE);
                firstId.complete(shell.invocation().requestId());
                waitForHangUp(shell);
            }
            shell.println(piped + shell.invocation().resumeNote() + " "
                    + shell.invocation().requestId());
        });
        serve(command);
        Process client = start("echo from stdin | ./sbatch <(echo from a pipe)");
        long id = firstId.get();

        server.close();
        serve(command);

        assertThat(outputOf(client)).isEqualTo("submitted\nfrom stdin\nfrom a pipe\njob 5 " + id + "\n");
    }

    @Test
    void aResumedCommandSeesWhatAFileHasGainedMeanwhile() throws Exception {
        var waiting = new CountDownLatch(1);
        Command command = withFiles(shell -> {
            shell.print(shell.terminal().readFile("log", 0, 100).utf8());
            if (shell.invocation().resumeNote().isEmpty()) {
                shell.terminal().resumable("following", PATIENCE);
                waiting.countDown();
                waitForHangUp(shell);
            }
        });
        serve(command);
        Process client = start("touch log; ./sbatch");
        waiting.await();

        server.close();
        Files.writeString(home.resolve("log"), "written meanwhile");
        serve(command);

        assertThat(outputOf(client)).isEqualTo("written meanwhile");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aStubThatGivesUpSaysThatTheRequestMayHaveBeenCarriedOut(boolean resumable) throws Exception {
        var reached = new CountDownLatch(1);
        serve(shell -> {
            if (resumable) {
                shell.terminal().resumable("", Duration.ofMillis(1));
            }
            reached.countDown();
            return waitForHangUp(shell);
        });
        Process client = start("./sbatch; echo $?");
        reached.await();

        server.close();

        assertThat(outputOf(client)).isEqualTo("""
                sbatch: error: Batch job submission failed: Unable to contact slurm controller (connect failure)
                sbatch: error: The controller went away before it answered. The request may have been carried out.
                1
                """);
    }

    @Test
    void withoutAServerTheStubFailsInSlurmsWords() throws Exception {
        assertThat(sh("./squeue; echo $?"))
                .isEqualTo("slurm_load_jobs error: Unable to contact slurm controller (connect failure)\n1\n");
    }

    @Test
    void aStubWaitsForAServerThatIsRestarting() throws Exception {
        serve(_ -> 1);
        server.close();
        Process client = start("./squeue & until grep -qs nanosleep /proc/$!/wchan || ((SECONDS > 1)); do :; done;"
                + " echo; wait $!; echo $?");
        client.getInputStream().read();

        serve(_ -> 9);

        assertThat(outputOf(client)).isEqualTo("9\n");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            ./squeue | wc -c                                        => 10000000
            ./squeue | head -c 2; echo " ${PIPESTATUS[0]}"          => xx 141
            trap '' PIPE; ./squeue | true; echo ${PIPESTATUS[0]}    => 141
            ./squeue 2>&1 >/dev/full | tr '\\n' ' '; echo ${PIPESTATUS[0]} => squeue: error: Cannot write the output: No space left on device 1
            ./squeue <&- | wc -c                                    => 10000000
            ./squeue <&- >&- 2>&-; echo $?                          => 1
            h=$PWD; mkdir gone; cd gone; rmdir ../gone; $h/squeue | wc -c => 10000000
            """)
    void awkwardSurroundingsEndCleanly(String script, String expected) throws Exception {
        serve(withFiles(shell -> shell.print(shell.terminal().readInput(9).utf8() + "x".repeat(10_000_000))));

        assertThat(sh(script)).isEqualTo(expected + "\n");
    }

    @Test
    void aCommandThatNeedsItsDeletedFolderFails() throws Exception {
        serve(shell -> shell.invocation().folder().length());

        assertThat(sh("h=$PWD; mkdir gone; cd gone; rmdir ../gone; $h/sbatch; echo $?"))
                .isEqualTo("sbatch: error: getcwd failed: No such file or directory\n1\n");
    }

    @Test
    void anEnvironmentOfMegabytesArrivesWhole() throws Exception {
        serve(withFiles(
                shell -> shell.println("" + shell.variable("V18").orElseThrow().length())));

        assertThat(sh("printf -v v %100000s; for i in {1..18}; do export V$i=\"$v\"; done; ./squeue"))
                .isEqualTo("100000\n");
    }

    @Test
    void silentCallersHoldUpNobody() throws Exception {
        serve(_ -> 4);
        var silent = new ArrayList<SocketChannel>();
        for (int i = 0; i < 100; i++) {
            silent.add(connect());
        }

        assertThat(sh("./squeue; echo $?")).isEqualTo("4\n");
        for (SocketChannel each : silent) {
            each.close();
        }
    }

    @Test
    void aCallerWhoseNameIsSlowToLookUpHoldsUpNobody() throws Exception {
        var asked = new CompletableFuture<Boolean>();
        var answered = new CompletableFuture<Boolean>();
        serve(_ -> 7, () -> {
            if (asked.complete(true)) {
                answered.join();
            }
        });
        Process slow = start("./sbatch; echo $?");
        asked.get();

        assertThat(sh("./squeue; echo $?")).isEqualTo("7\n");
        assertThat(slow.isAlive()).isTrue();

        answered.complete(true);
        assertThat(outputOf(slow)).isEqualTo("7\n");
    }

    @Test
    void aNameServiceThatHasFailedIsNotTakenForAStoppedController() throws Exception {
        serve(_ -> 0, () -> {
            throw new UnavailableException("The name service has failed", new IOException());
        });

        assertThat(sh("./squeue; echo $?")).isEqualTo("error: The name service has failed\n1\n");
    }

    @Test
    void anOverlongRequestIsHungUpOn() throws Exception {
        serve(_ -> 0);
        try (SocketChannel caller = connect()) {
            caller.write(ByteBuffer.allocate(Long.BYTES).putLong(0, Wire.LONGEST_REQUEST + 1));

            assertThat(caller.read(ByteBuffer.allocate(1))).isEqualTo(-1);
        }
    }

    @Test
    void aStubOfAnotherVersionIsToldSo() throws Exception {
        serve(_ -> 0);
        try (SocketChannel caller = connect()) {
            new Wire.Outgoing().number(Wire.VERSION + 1).sendTo(Channels.newOutputStream(caller));

            assertThat(Channels.newInputStream(caller)).asString(UTF_8).contains("are of different versions");
        }
    }

    /** An srun outlives upgrades, and comes back with the request of its own build. This one is never edited. */
    @Test
    void aRequestOfTheFirstVersionIsStillRead() throws Exception {
        serve(shell -> {
            Invocation it = shell.invocation();
            shell.print(List.of(
                            it.name(),
                            it.arguments(),
                            shell.variable("A").orElseThrow(),
                            it.folder(),
                            it.requestId(),
                            it.resumeNote())
                    .toString());
            return 0;
        });

        try (SocketChannel caller = connect()) {
            var request = new Wire.Outgoing().number(1);
            Stream.of("srun", "-n2\0app\0", "A=b\0", "/work").forEach(text -> request.bytes(text.getBytes(UTF_8)));
            request.number(18);
            IntStream.range(0, 10).forEach(_ -> request.number(-1));
            request.number(40)
                    .number(41)
                    .number(0)
                    .bytes("note".getBytes(UTF_8))
                    .sendTo(Channels.newOutputStream(caller));
            assertThat(Channels.newInputStream(caller))
                    .asString(UTF_8)
                    .contains("[srun, [-n2, app], b, /work, 41, note]");
        }
    }

    @Test
    void aFaultInACommandIsToldToItsCaller() throws Exception {
        serve(shell -> shell.cluster().nodes().size());

        assertThat(sh("./squeue; echo $?")).isEqualTo("""
                squeue: error: A fault in Muster (UnsupportedOperationException). The log in the cluster's folder has the details.
                1
                """);
    }

    private void serve(Command command) throws IOException {
        serve(command, () -> {});
    }

    /** With a name service that knows nobody, and does the given thing when it is asked for a user. */
    private void serve(Command command, Runnable onLookup) throws IOException {
        var users = new UserDirectory() {
            @Override
            public Optional<Login> user(String nameOrId) {
                onLookup.run();
                return Optional.empty();
            }

            @Override
            public Optional<Identity> group(String nameOrId) {
                return Optional.empty();
            }
        };
        server = CommandServer.start(home.resolve("run/muster.sock"), command, NO_CLUSTER, users);
    }

    private SocketChannel connect() throws IOException {
        return SocketChannel.open(UnixDomainSocketAddress.of(home.resolve("run/muster.sock")));
    }

    private String sh(String script) throws IOException {
        return outputOf(start(script));
    }

    private Process start(String script) throws IOException {
        return new ProcessBuilder("bash", "-c", script)
                .directory(home.toFile())
                .redirectInput(Path.of("/dev/null").toFile())
                .redirectErrorStream(true)
                .start();
    }

    private static String outputOf(Process process) throws IOException {
        return new String(process.getInputStream().readAllBytes(), UTF_8);
    }

    private static int waitForHangUp(Shell shell) {
        while (true) {
            shell.pause(Duration.ofMillis(10));
        }
    }

    private static Command withFiles(FileCommand command) {
        return shell -> {
            try {
                command.run(shell);
                return 0;
            } catch (Terminal.FileException e) {
                throw new CommandException(1, e.getMessage(), "");
            }
        };
    }

    private interface FileCommand {
        void run(Shell shell) throws Terminal.FileException;
    }
}
