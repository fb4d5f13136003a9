package io.muster.app;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.muster.agent.Agent;
import io.muster.cloud.logs.LogFile;
import io.muster.core.api.Settings;
import io.muster.core.upkeep.Upkeep;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Rotates the log that is this daemon's stdout and stderr. The file is renamed and the descriptors are then pointed at
 * a new one, so no line is lost, and what the JVM itself prints follows too. It does the same after logrotate's rename.
 */
final class LogRotation implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LogRotation.class);
    private static final Path STDERR = Path.of("/proc/self/fd/2");
    private static final int WRITE_AT_END = 0x401;

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("log-rotation").daemon().factory());
    private final Path log;
    private final Home home;

    LogRotation(Path log, Home home) throws IOException {
        this.log = log;
        this.home = home;
        if (isStderr()) {
            var _ = timer.scheduleWithFixedDelay(this::look, 2, 2, TimeUnit.SECONDS);
        }
    }

    /** As the controller last said, which the agent of every host keeps. */
    private static Upkeep settingsIn(Home home) {
        return Agent.lastSettings(home.spool()).map(Settings::upkeep).orElse(Upkeep.DEFAULT);
    }

    @Override
    public void close() {
        timer.shutdown();
    }

    private void look() {
        try {
            long mebibytes = isStderr() ? Files.size(log) >> 20 : 0;
            Upkeep upkeep = mebibytes > 0 ? settingsIn(home) : Upkeep.DEFAULT;
            if (mebibytes >= upkeep.logSize().mebibytes()) {
                LogFile.rotate(log, upkeep.oldLogs());
            }
            if (!isStderr()) {
                reopen();
            }
        } catch (Throwable e) {
            LOG.warn("Cannot rotate {}: {}", log, e.toString());
        }
    }

    private boolean isStderr() throws IOException {
        return Files.exists(log) && Files.isSameFile(log, STDERR);
    }

    private void reopen() throws Throwable {
        Files.write(log, new byte[0], StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        try (Arena arena = Arena.ofConfined()) {
            int file = (int) function("open", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT))
                    .invokeExact(arena.allocateFrom(log.toString()), WRITE_AT_END);
            if (file < 0) {
                throw new IOException("it cannot be opened");
            }
            MethodHandle duplicate = function("dup2", FunctionDescriptor.ofVoid(JAVA_INT, JAVA_INT));
            duplicate.invokeExact(file, 1);
            duplicate.invokeExact(file, 2);
            function("close", FunctionDescriptor.ofVoid(JAVA_INT)).invokeExact(file);
        }
        LOG.info("The log has been rotated");
    }

    @SuppressWarnings("restricted")
    private static MethodHandle function(String name, FunctionDescriptor signature) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), signature);
    }
}
