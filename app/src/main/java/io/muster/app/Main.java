package io.muster.app;

import io.muster.app.clusters.ClusterCommand;
import io.muster.app.clusters.ClusterException;
import io.muster.app.clusters.Clusters;
import io.muster.app.clusters.HeadNode;
import io.muster.app.pcluster.Pcluster;
import io.muster.cloud.CloudException;
import io.muster.cloud.aws.S3Get;
import io.muster.commands.gpu.Explain;
import io.muster.commands.muster.Muster;
import io.muster.commands.shell.CommandException;
import io.muster.config.ConfigException;
import io.muster.core.api.UnavailableException;
import io.muster.core.value.BadInputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/** The {@code muster} program, and the entry point of its daemons. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        System.exit(reporting(() -> dispatch(arguments.length == 0 ? List.of("help") : List.of(arguments))));
    }

    static void printVersion() {
        System.out.println("Muster " + Installation.VERSION);
    }

    /** Returns the task's exit status, or prints why it failed. */
    static int reporting(Task task) {
        try {
            return task.run();
        } catch (CommandException e) {
            System.err.println((e.getMessage() + "\n" + e.advice()).strip());
            return e.status();
        } catch (LaunchException
                | ClusterException
                | CloudException
                | ConfigException
                | BadInputException
                | UnavailableException e) {
            return failure(String.valueOf(e.getMessage()));
        } catch (IOException e) {
            return failure(describe(e));
        } catch (UncheckedIOException e) {
            return failure(describe(Objects.requireNonNull(e.getCause())));
        } catch (InterruptedException _) {
            return failure("Interrupted.");
        } catch (RuntimeException | LinkageError e) {
            // A daemon that is half started has threads that would otherwise keep it alive.
            LoggerFactory.getLogger(Main.class).error("Cannot go on", e);
            return 1;
        }
    }

    private static int dispatch(List<String> words) throws IOException, InterruptedException {
        List<String> rest = words.subList(1, words.size());
        for (Daemon daemon : Daemon.values()) {
            if (words.getFirst().equals(daemon.subcommand()) && rest.size() == 1) {
                Service.run(daemon, new Home(Path.of(rest.getFirst())));
                return 0;
            }
        }
        if (words.getFirst().equals(NodeBoot.SUBCOMMAND) && rest.size() == NodeBoot.ARGUMENTS) {
            return new NodeBoot(rest).run();
        }
        if (words.getFirst().equals(HeadNode.SUBCOMMAND) && rest.size() == HeadNode.ARGUMENTS) {
            return new HeadNode(rest).run();
        }
        if (words.getFirst().equals("s3-get") && rest.size() == 2) {
            S3Get.fetch(rest.getFirst(), Path.of(rest.getLast()));
            return 0;
        }
        Optional<String> help = Muster.helpFor(words);
        if (help.isPresent()) {
            System.out.print(help.get());
            return 0;
        }
        return switch (words.getFirst()) {
            case "up" -> {
                Optional<LaunchOptions> options = LaunchOptions.read(LaunchOptions.UP, rest);
                yield options.isPresent() ? Launcher.up(options.get()) : 0;
            }
            case "down" -> {
                Optional<LaunchOptions> options = LaunchOptions.read(LaunchOptions.DOWN, rest);
                yield options.isPresent() ? Launcher.down(options.get()) : 0;
            }
            case "join" -> {
                Optional<LaunchOptions> options = LaunchOptions.read(LaunchOptions.JOIN, rest);
                yield options.isPresent() ? Launcher.join(options.get()) : 0;
            }
            case "store" -> StoreMove.run(rest);
            case "restart" -> {
                Optional<LaunchOptions> options = LaunchOptions.read(LaunchOptions.RESTART, rest);
                yield options.isPresent() ? Restart.run(options.get().home) : 0;
            }
            case "backup", "restore" -> Backup.run(words.getFirst(), rest);
            case "simulate" -> {
                Simulate.run(rest, System.out);
                yield 0;
            }
            case "import" -> Import.run(rest, System.out, System.err);
            case "cluster" -> new ClusterCommand(Clusters.ofThisUser(), System.out, System.err).run(rest);
            case "pcluster" -> new Pcluster(Clusters.ofThisUser(), System.out).run(rest);
            case "run" -> Launcher.run(words);
            case "gpu" -> {
                if (!rest.getFirst().equals("explain")) {
                    yield Launcher.forward(words);
                }
                System.out.println(Explain.answer(rest.subList(1, rest.size()), OwnFiles::read));
                yield 0;
            }
            case "--version", "-V" -> {
                printVersion();
                yield 0;
            }
            default -> {
                var _ = Muster.subcommand(words.getFirst());
                yield Launcher.forward(words);
            }
        };
    }

    /** The JDK leaves the cause of the commonest failures to the exception's class. */
    private static String describe(IOException failure) {
        return switch (failure) {
            case AccessDeniedException e -> e.getFile() + ": Permission denied. Check its mode, or name another path.";
            case NoSuchFileException e -> e.getFile() + ": No such file or folder.";
            case FileAlreadyExistsException e -> e.getFile() + " is in the way: a folder belongs there.";
            default -> failure.getMessage() + (failure.getCause() == null ? "" : ": " + failure.getCause());
        };
    }

    private static int failure(String message) {
        System.err.println("muster: error: " + message);
        return 1;
    }

    @FunctionalInterface
    interface Task {
        int run() throws IOException, InterruptedException;
    }
}
