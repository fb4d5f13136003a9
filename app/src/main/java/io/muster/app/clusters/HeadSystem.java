package io.muster.app.clusters;

import io.muster.agent.cloud.BootException;
import io.muster.agent.cloud.Preparation;
import io.muster.agent.cloud.Rented;
import io.muster.app.ManagedHome;
import io.muster.app.ThisMuster;
import io.muster.core.cloud.BootSettings;
import io.muster.core.cloud.Mount;
import io.muster.core.head.Design;
import io.muster.core.head.Head;
import io.muster.core.head.Storage;
import io.muster.core.node.NodeSpec;
import io.muster.core.value.MemorySize;
import io.muster.protocol.BootService;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Does to a head's system what an order's configuration asks: hooks, disks, mounts and exports. */
final class HeadSystem {
    /** It goes with a reboot, after which the hooks run again. */
    private static final Path HOOKS_HAVE_RUN = Path.of("/run/muster-head-hooks");

    private final ManagedHome home;
    private final Mailbox.Order order;
    private final Design design;
    private final String metadata;
    private final Preparation preparation;
    private final Path tasks;

    HeadSystem(ManagedHome home, Mailbox.Order order, String instance, String metadata) throws IOException {
        this.home = home;
        this.order = order;
        this.metadata = metadata;
        design = ThisMuster.design("cluster.yaml", order.configuration().getBytes(StandardCharsets.UTF_8));
        var nothing = NodeSpec.of("head", 1, new MemorySize(1));
        preparation = new Preparation(
                new BootService.Plan(
                        design.name(),
                        "head",
                        nothing,
                        false,
                        design.head().boot(),
                        design.layout().settings().logins()),
                new Rented(design.head().provider(), instance, metadata, Duration.ZERO, nothing),
                home.bootFolder());
        tasks = Files.writeString(home.bootFolder().resolve("head-tasks.sh"), ThisMuster.script("head-tasks.sh"));
    }

    int port() {
        return design.head().port();
    }

    void prepare() throws IOException, InterruptedException, BootException {
        BootSettings boot = design.head().boot();
        boolean booting = Files.notExists(HOOKS_HAVE_RUN);
        if (booting) {
            boolean open = design.head().place() instanceof Head.InEc2(var ec2) && !ec2.secureMetadata();
            if (!open && metadata.equals(BootSettings.DEFAULT.metadata())) {
                task(
                        "Closing the metadata service to users",
                        "guard",
                        URI.create(metadata).getHost());
            }
            preparation.hooks("beforeMounts", boot.beforeMounts());
        }
        mount(boot.mounts());
        if (booting) {
            preparation.declareUsers(true);
            preparation.hooks("onStart", boot.onStart());
            Files.write(HOOKS_HAVE_RUN, new byte[0]);
        }
    }

    void admitUsers() throws IOException {
        home.admitUsers(design.layout().settings().logins());
    }

    void offerCommands() throws IOException, InterruptedException, BootException {
        task(
                "Putting the commands on every user's PATH",
                "commands",
                home.folder().toString());
    }

    void updated() throws IOException, InterruptedException, BootException {
        preparation.hooks("onUpdate", design.head().onUpdate());
    }

    private void mount(List<Mount> mounts) throws IOException, InterruptedException, BootException {
        var shared = new TreeSet<String>();
        order.disks().forEach(disk -> shared.add(disk.path()));
        boolean homesHidden = shared.contains(Resolution.HOMES) || !Resolution.exportsHomes(design);
        if (homesHidden) {
            task("Saving the image's homes", "save_homes");
        }
        for (Mailbox.Disk disk : order.disks()) {
            task(
                    "Mounting the disk on " + disk.path(),
                    Stream.concat(
                                    Stream.of("disk", disk.path()),
                                    Stream.of(disk.devices().split(" ")))
                            .toArray(String[]::new));
        }
        for (Mount mount : mounts) {
            preparation.mount(mount);
        }
        for (Storage storage : design.storage()) {
            if (storage.isNew()
                    && storage.kind() != Storage.Kind.DISK
                    && !storage.path().equals(Resolution.HOMES)) {
                task("Opening %s to all users, if it is new".formatted(storage.path()), "open_once", storage.path());
            }
        }
        if (homesHidden) {
            task("Restoring the image's homes", "restore_homes");
        }
        if (Resolution.exportsHomes(design)) {
            shared.add(Resolution.HOMES);
        }
        if (!shared.isEmpty()) {
            task(
                    "Exporting " + String.join(", ", shared),
                    Stream.concat(Stream.of("share", order.address()), shared.stream())
                            .toArray(String[]::new));
        }
    }

    private void task(String what, String... words) throws IOException, InterruptedException, BootException {
        preparation.require(
                what,
                Stream.concat(Stream.of("sh", tasks.toString()), Stream.of(words))
                        .toList());
    }
}
