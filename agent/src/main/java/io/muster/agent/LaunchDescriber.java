package io.muster.agent;

import io.muster.core.api.Hooks;
import io.muster.core.api.Settings;
import io.muster.core.job.Batch;
import io.muster.core.job.Job;
import io.muster.core.job.JobFiles;
import io.muster.core.job.Payload;
import io.muster.core.job.Pbs;
import io.muster.core.job.PbsVariables;
import io.muster.core.job.ProcessLimit;
import io.muster.core.job.Run;
import io.muster.core.resource.Resources;
import io.muster.core.user.Identity;
import io.muster.core.user.UserDirectory;
import io.muster.core.user.UserDirectory.Login;
import io.muster.core.value.MemorySize;
import io.muster.protocol.Json;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns a launch into all that its shepherd must know, in the order that {@code native/shepherd/launch.c} reads. */
final class LaunchDescriber {
    private static final String SYSTEM_PATH = "PATH=/usr/local/bin:/usr/bin:/bin";
    private static final Duration LOGIN_TIME_LIMIT = Duration.ofSeconds(60);

    /** The job's user cannot be found on this node. */
    static final class UnknownUserException extends RuntimeException {
        UnknownUserException(Identity user, String node) {
            super("user %s with id %d is not known on %s".formatted(user.name(), user.id(), node));
        }
    }

    private final String commands;
    private final UserDirectory users;

    LaunchDescriber(Path commands, UserDirectory users) {
        this.commands = commands.toAbsolutePath().toString();
        this.users = users;
    }

    /** May block on the name service. */
    Message describe(Room room, Payload payload, AttemptFolder folder, Confinement confinement) {
        Job job = room.launch().job();
        Settings settings = room.launch().settings();
        Identity user = job.origin().user();
        Login login = users.user(user.name())
                .filter(found -> found.user().id() == user.id())
                .orElseThrow(() -> new UnknownUserException(user, room.node().name()));
        Message message = cleaning(Message.Kind.LAUNCH, room, folder)
                .bytes(Json.encode(room))
                .text(StopNote.prefix(room.node().name()))
                .number(killWait(job, settings).toMillis());
        hook(message, settings.hooks().prolog());
        cgroup(message, room, folder, confinement);
        identity(message, login, job.origin().group());
        message.text(commands)
                .text(PbsVariables.nodeFile(job))
                .flag(room.launch().awaitGo())
                .flag(room.hasScript());
        if (!room.hasScript()) {
            return message;
        }
        hook(message, settings.hooks().taskProlog());
        hook(message, settings.hooks().taskEpilog());
        limits(message, job.spec().batch().limits());
        files(message, job, settings.name());
        message.bytes(payload.environment().toArray())
                .texts(JobEnvironment.ofScript(room, folder.label(), folder.nodeFile()));
        defaults(message, job, login);
        return message.bytes(payload.arguments().toArray())
                .bytes(payload.script().toArray());
    }

    /** Has a new shepherd do what one that died has left undone: the epilog, and removing the temporary folder. */
    Message sweep(Room room, AttemptFolder folder) {
        return cleaning(Message.Kind.SWEEP, room, folder);
    }

    private Message cleaning(Message.Kind kind, Room room, AttemptFolder folder) {
        Hooks hooks = room.launch().settings().hooks();
        var message = new Message(kind).text(folder.path().toString()).text(room.scratch());
        hook(message, hooks.epilog());
        boolean hooked = hooks.prolog() != null || hooks.epilog() != null;
        return message.texts(hooked ? JobEnvironment.ofHooks(room, commands) : List.of());
    }

    private static void hook(Message message, Hooks.@Nullable Hook hook) {
        message.text(hook == null ? "" : hook.path())
                .number(hook == null ? 0 : hook.limit().toMillis());
    }

    private static void cgroup(Message message, Room room, AttemptFolder folder, Confinement confinement) {
        Resources held = room.held();
        message.number(confinement.kind().cgroupVersion())
                .text(beneath(confinement.parent(), folder))
                .text(room.cpus().isEmpty() ? "" : beneath(confinement.cpusets(), folder))
                .text(room.gpusHidden() ? beneath(confinement.devices(), folder) : "")
                .number(new MemorySize(held.memory()).bytes())
                .number(room.cpus().size());
        room.cpus().forEach(message::number);
        List<Tenancy.Device> closed = room.closedDevices(held.gpus());
        message.number(closed.size());
        closed.forEach(device -> message.number(device.major()).number(device.minor()));
    }

    private static String beneath(@Nullable Path parent, AttemptFolder folder) {
        return parent == null ? "" : parent + "/" + folder.label();
    }

    private static void limits(Message message, List<ProcessLimit> limits) {
        message.number(limits.size());
        for (ProcessLimit limit : limits) {
            message.text(limit.kind().name()).number(limit.value());
        }
    }

    private static void identity(Message message, Login login, Identity group) {
        message.number(login.user().id())
                .number(group.id())
                .number(login.groups().size());
        for (Identity member : login.groups()) {
            message.number(member.id());
        }
    }

    private static void files(Message message, Job job, String cluster) {
        Staging staging = Staging.of(job, cluster);
        Batch batch = job.spec().batch();
        JobFiles files = JobFiles.of(job);
        // Emptying the log takes away what the attempt before was told.
        String preface = job.run()
                .filter(_ -> !batch.append())
                .map(Run::earlierFault)
                .map("the job was requeued because "::concat)
                .orElse("");
        message.number(batch.umask())
                .text(PbsVariables.folder(job, cluster))
                .text(files.input())
                .text(files.output())
                .text(files.error())
                .flag(batch.append())
                .text(preface)
                .text(staging.before())
                .text(staging.after());
    }

    private static void defaults(Message message, Job job, Login login) {
        if (job.spec().batch().loginEnvironment()) {
            Pbs pbs = job.spec().pbs();
            String shell = pbs != null && pbs.shell() != null ? pbs.shell() : login.usableShell();
            String name = login.user().name();
            List<String> seed =
                    List.of("HOME=" + login.home(), "USER=" + name, "LOGNAME=" + name, "SHELL=" + shell, SYSTEM_PATH);
            message.texts(seed).text(shell).texts(loginArguments(shell)).texts(seed);
        } else {
            message.texts(List.of(SYSTEM_PATH)).text("").texts(List.of()).texts(List.of());
        }
        message.number(LOGIN_TIME_LIMIT.toSeconds());
    }

    private static Duration killWait(Job job, Settings settings) {
        return job.spec().pbs() != null && Pbs.KILL_DELAY.compareTo(settings.killWait()) < 0
                ? Pbs.KILL_DELAY
                : settings.killWait();
    }

    /** Some builds of bash need -l to read profiles before a command, and the C shells take -l only on its own. */
    private static List<String> loginArguments(String shell) {
        String name = "-" + shell.substring(shell.lastIndexOf('/') + 1);
        return name.endsWith("csh") ? List.of(name, "-c") : List.of(name, "-l", "-c");
    }
}
