package io.muster.core.upkeep;

import io.muster.core.host.Joining;
import io.muster.core.host.Role;
import io.muster.core.node.Node;
import io.muster.core.state.ClusterState;
import io.muster.core.upkeep.Ailment.Check;
import io.muster.core.value.MemorySize;
import io.muster.core.value.ShellWord;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Compares the hosts' checkups with that of the controller's own, and says what to do about the differences. */
public final class Doctor {
    private static final Duration TOLERATED_SKEW = Duration.ofSeconds(2);
    private static final Duration TOLERATED_DELAY = Duration.ofMinutes(10);
    private static final long LEAST_ROOM = 256L << 20;
    private static final Set<String> LOCAL_SYSTEMS =
            Set.of("ext2", "ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs", "tmpfs", "overlay");

    private final Exam exam;
    private final Instant askedAt;

    /** Each is without its hosts, so that the same ailment on many is listed once. */
    private final Map<Ailment, List<String>> found = new LinkedHashMap<>();

    /**
     * One host's part in an examination.
     *
     * @param checkup null if it gave none
     * @param at when that arrived, by the controller's clock
     */
    public record Patient(
            String name,
            Role role,
            boolean connected,
            @Nullable Checkup checkup,
            Instant at) {}

    private Doctor(Exam exam, Instant askedAt) {
        this.exam = exam;
        this.askedAt = askedAt;
    }

    /** The controller's host comes first among the patients. */
    public static List<Ailment> diagnose(
            ClusterState state, boolean storing, Exam exam, Instant askedAt, List<Patient> patients) {
        var doctor = new Doctor(exam, askedAt);
        Patient head = patients.getFirst();
        if (!storing) {
            doctor.fault(
                    Check.STORE,
                    head.name,
                    "The store takes no changes.",
                    "log/controller.log has the cause. Free some space, or bring the database back.");
        }
        for (Patient patient : patients) {
            doctor.examine(patient, head);
        }
        state.nodes()
                .values()
                .forEach(node -> doctor.weigh(node, state.site().layout().joining()));
        return doctor.found.entrySet().stream()
                .map(each -> new Ailment(
                        each.getKey().check(),
                        each.getKey().warning(),
                        List.copyOf(each.getValue()),
                        each.getKey().problem(),
                        each.getKey().fix()))
                .sorted(Comparator.comparing(Ailment::check))
                .toList();
    }

    private void examine(Patient patient, Patient head) {
        Checkup own = patient.checkup;
        String host = patient.name;
        if (own == null) {
            fault(
                    Check.AGENTS,
                    host,
                    patient.connected
                            ? "The agent did not answer. It is overloaded, or of an earlier build."
                            : "The agent is not connected.",
                    patient.connected
                            ? "Run muster restart there."
                            : "Run muster up --detach there, and read its log/agent.log.");
            return;
        }
        checkClock(host, own, patient.at);
        checkCertificate(host, own, patient.at);
        if (!own.unconfined().isEmpty()) {
            warn(
                    Check.CGROUPS,
                    host,
                    "No cgroup holds jobs to their %s.".formatted(String.join(", ", own.unconfined())),
                    "Start Muster as root in a cgroup that it may write to: under systemd, a unit with Delegate=yes.");
        }
        if (own.spoolRoom() < LEAST_ROOM) {
            fault(
                    Check.HARDWARE,
                    host,
                    "The disk of Muster's home has less than %d MB free.".formatted(LEAST_ROOM >> 20),
                    "Free some space there.");
        }
        Checkup model = Objects.requireNonNullElse(head.checkup, own);
        if (!own.version().equals(model.version())) {
            warn(
                    Check.VERSIONS,
                    host,
                    "It runs Muster %s, and the controller's host %s.".formatted(own.version(), model.version()),
                    "Install that one there, and run muster restart.");
        }
        exam.users().forEach(name -> checkUser(host, name, own, model));
        exam.names().forEach(name -> checkName(host, name, own));
        exam.folders().forEach(path -> checkFolder(host, path, own, model));
    }

    /** Only what no delay on the way could explain counts. */
    private void checkClock(String host, Checkup own, Instant heardAt) {
        Duration ahead = Duration.between(heardAt, own.ended());
        Duration behind = Duration.between(own.began(), askedAt);
        Duration skew = ahead.compareTo(behind) > 0 ? ahead : behind;
        if (skew.compareTo(TOLERATED_SKEW) > 0) {
            fault(
                    Check.CLOCKS,
                    host,
                    "The clock is %d s %s the controller's."
                            .formatted(skew.toSeconds(), ahead.isPositive() ? "ahead of" : "behind"),
                    "Run chrony or another NTP client on both: timedatectl set-ntp true");
        }
    }

    private void checkCertificate(String host, Checkup own, Instant now) {
        if (now.isAfter(own.certificateEnds())) {
            fault(
                    Check.CERTIFICATES,
                    host,
                    "The certificate has expired, so the agent cannot connect again.",
                    "Join the host anew, with a line from muster token.");
        } else if (now.isAfter(own.renewalDue().plus(TOLERATED_DELAY))) {
            warn(
                    Check.CERTIFICATES,
                    host,
                    "The certificate has not been renewed, and ends at %s.".formatted(own.certificateEnds()),
                    "The host must reach the controller's port for joining, N+2. Its log/agent.log says why it does not.");
        }
    }

    private void checkUser(String host, String name, Checkup own, Checkup model) {
        Optional<Checkup.User> here = entry(own.users(), Checkup.User::name, name);
        Optional<Checkup.User> there =
                entry(model.users(), Checkup.User::name, name).filter(user -> user.id() != Checkup.User.UNKNOWN);
        if (here.isEmpty()) {
            fault(
                    Check.USERS,
                    host,
                    "The name service did not answer.",
                    "Mend LDAP or SSSD there, until getent passwd answers at once.");
        } else if (here.get().id() == Checkup.User.UNKNOWN) {
            fault(
                    Check.USERS,
                    host,
                    "There is no user %s.".formatted(name),
                    "Connect the host to your directory, or add the user"
                            + there.map(user -> ": useradd --uid %d --gid %d %s"
                                            .formatted(user.id(), user.group(), ShellWord.quote(name)))
                                    .orElse("."));
        } else if (there.isPresent() && !here.equals(there)) {
            fault(
                    Check.USERS,
                    host,
                    "User %s has the ids %d:%d, but %d:%d on the controller's host."
                            .formatted(
                                    name,
                                    here.get().id(),
                                    here.get().group(),
                                    there.get().id(),
                                    there.get().group()),
                    "Give the user the same ids everywhere, with usermod and groupmod.");
        }
    }

    private void checkName(String host, String name, Checkup own) {
        Optional<Checkup.Name> here = entry(own.names(), Checkup.Name::name, name)
                .filter(known -> !known.addresses().isEmpty());
        if (here.isEmpty()) {
            warn(
                    Check.NAMES,
                    host,
                    "The name %s does not resolve, which ssh and MPI need.".formatted(name),
                    "Add it to DNS or to /etc/hosts.");
        } else if (here.get().loopback()) {
            warn(
                    Check.NAMES,
                    host,
                    "The name %s resolves to loopback, where other nodes' tasks cannot reach it.".formatted(name),
                    "Give it the host's real address in /etc/hosts.");
        }
    }

    /** Nothing is written, so two folders are taken for one if they have the same inode and are not both on local disks. */
    private void checkFolder(String host, String path, Checkup own, Checkup model) {
        Checkup.Folder here = entry(own.folders(), Checkup.Folder::path, path).orElse(null);
        Checkup.Folder there =
                entry(model.folders(), Checkup.Folder::path, path).orElse(null);
        String share = "Mount the shared file system at that path on every host.";
        if (here == null) {
            fault(
                    Check.FOLDERS,
                    host,
                    "%s does not answer.".formatted(path),
                    "Mend its file server, or mount it again.");
        } else if (here.system() == null) {
            fault(Check.FOLDERS, host, "There is no folder %s.".formatted(path), share);
        } else if (there != null && there.system() != null) {
            boolean apart = !own.boot().equals(model.boot())
                    && LOCAL_SYSTEMS.contains(here.system())
                    && LOCAL_SYSTEMS.contains(there.system());
            if (apart || here.inode() != there.inode()) {
                note(
                        Check.FOLDERS,
                        !apart,
                        host,
                        "%s %s the folder of that name on the controller's host."
                                .formatted(path, apart ? "is not" : "does not seem to be"),
                        share);
            }
        }
    }

    private void weigh(Node node, Joining joining) {
        MemorySize declared =
                joining.traits().getOrDefault(node.name(), Joining.Traits.NONE).memory();
        long has = node.spec().memory().mebibytes();
        if (declared != null && has < declared.mebibytes()) {
            warn(
                    Check.HARDWARE,
                    node.name(),
                    "It has %d MB of memory where %d are declared, and serves with what it has."
                            .formatted(has, declared.mebibytes()),
                    "Lower its memory in cluster.yaml. If the gap is large, look for a failed module.");
        }
    }

    private static <T> Optional<T> entry(List<T> entries, Function<T, String> key, String wanted) {
        return entries.stream().filter(each -> key.apply(each).equals(wanted)).findFirst();
    }

    private void fault(Check check, String host, String problem, String fix) {
        note(check, false, host, problem, fix);
    }

    private void warn(Check check, String host, String problem, String fix) {
        note(check, true, host, problem, fix);
    }

    private void note(Check check, boolean warning, String host, String problem, String fix) {
        List<String> hosts =
                found.computeIfAbsent(new Ailment(check, warning, List.of(), problem, fix), _ -> new ArrayList<>());
        if (hosts.isEmpty() || !hosts.getLast().equals(host)) {
            hosts.add(host);
        }
    }
}
