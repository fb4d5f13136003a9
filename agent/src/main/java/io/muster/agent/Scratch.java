package io.muster.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.muster.core.job.Job;
import io.muster.protocol.Order;
import java.nio.file.Path;
import java.util.UUID;

/** Names a job's private temporary folder, which {@code native/shepherd/scratch.c} makes and removes. */
public final class Scratch {
    private Scratch() {}

    /**
     * The same on all the job's hosts, since launchers pass TMPDIR on. The seal makes it one that nobody can take
     * first. It is short, because programs put Unix sockets there.
     */
    public static String path(Order.Launch launch) {
        Job job = launch.job();
        String secret = launch.credential().seal().raw()
                + job.attempt()
                + job.spec().batch().workDir();
        String token = UUID.nameUUIDFromBytes(secret.getBytes(UTF_8)).toString().substring(0, 8);
        return Path.of(launch.settings().tmpFolder(), "muster-job-" + job.id() + "-" + token, "tmp")
                .toString();
    }
}
