package io.muster.cloud.local;

import io.muster.core.cloud.Answer;
import io.muster.core.cloud.Failure;
import io.muster.core.cloud.Group;
import io.muster.core.cloud.Instance;
import io.muster.core.cloud.LaunchOrder;
import io.muster.core.cloud.Launched;
import io.muster.core.cloud.MachineType;
import io.muster.core.cloud.Provider;
import io.muster.core.cloud.Template;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A cloud that is a folder, so that it outlives the controller as a real one does. A machine is an empty file, dated
 * for when its boot or its shutdown is over. Once one is listed as running, this host's agent serves its node.
 */
public final class LocalProvider implements Provider {
    private static final String ENDING = ".ending";
    private static final Duration SHUTDOWN = Duration.ofSeconds(1);

    private final Path folder;
    private final InstantSource clock;

    public LocalProvider(Path folder, InstantSource clock) {
        this.folder = folder;
        this.clock = clock;
    }

    /** Counts as running the machines that another controller launched in a folder of its own. */
    public synchronized void adopt(List<String> instances) {
        instances.stream().map(folder::resolve).filter(Files::notExists).forEach(file -> create(file, Duration.ZERO));
    }

    @Override
    public Answer<List<MachineType>> describe(Group group) {
        return new Answer.Given<>(MachineType.shapedLike(group));
    }

    @Override
    public synchronized Launched launch(LaunchOrder order) {
        Duration delay = ((Template.Local) order.group().template()).bootDelay();
        var instances = new ArrayList<Instance>();
        for (int index = 0; index < order.launch().count(); index++) {
            String id = "local-" + order.launch().token() + "-" + index;
            if (!Files.exists(folder.resolve(id))) {
                create(folder.resolve(id), delay);
            }
            instances.add(instance(id, Instance.State.STARTING));
        }
        return Launched.of(instances);
    }

    @Override
    public synchronized Answer<List<Instance>> list() {
        var instances = new ArrayList<Instance>();
        try (Stream<Path> files = Files.list(Files.createDirectories(folder))) {
            for (Path file : files.sorted().toList()) {
                String name = file.getFileName().toString();
                boolean over = !Files.getLastModifiedTime(file).toInstant().isAfter(clock.instant());
                if (!name.endsWith(ENDING)) {
                    instances.add(instance(name, over ? Instance.State.RUNNING : Instance.State.STARTING));
                } else if (over) {
                    Files.delete(file);
                } else {
                    instances.add(instance(name.replace(ENDING, ""), Instance.State.ENDING));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Answer.Given<>(instances);
    }

    @Override
    public synchronized Optional<Failure> terminate(List<String> instances) {
        try {
            for (String id : instances) {
                if (Files.deleteIfExists(folder.resolve(id))) {
                    create(folder.resolve(id + ENDING), SHUTDOWN);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Optional.empty();
    }

    @Override
    public Duration lag() {
        return Duration.ZERO;
    }

    @Override
    public Duration listEvery() {
        return Duration.ofMillis(100);
    }

    private void create(Path file, Duration takes) {
        try {
            Files.createDirectories(folder);
            Files.setLastModifiedTime(
                    Files.write(file, new byte[0]),
                    FileTime.from(clock.instant().plus(takes)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Instance instance(String id, Instance.State state) {
        return Instance.of(id, id.replaceAll("^local-|-\\d+$", ""), state).withAddress("127.0.0.1");
    }
}
