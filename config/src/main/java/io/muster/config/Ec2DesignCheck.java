package io.muster.config;

import io.muster.core.cloud.AwsAccess;
import io.muster.core.head.Design;
import io.muster.core.head.Head;
import io.muster.core.head.Storage;
import java.util.List;
import java.util.Optional;

/** Refuses what does not go together among a file's head, its groups on EC2 and its storage. */
final class Ec2DesignCheck {
    /** Those that ask for something to be made with the cluster. */
    private static final List<String> WISHES =
            List.of("role", "policies", "s3", "additionalSecurityGroups", "newPlacementGroup");

    private Ec2DesignCheck() {}

    static void check(Section file, Design design) {
        List<Value> groups = file.find("nodes").map(Value::items).orElse(List.of()).stream()
                .flatMap(entry -> entry.peek("ec2").stream())
                .toList();
        if (!(design.head().place() instanceof Head.InEc2(var head))) {
            groups.forEach(Ec2DesignCheck::refuseWishes);
            return;
        }
        AwsAccess access = head.access();
        for (Value group : groups) {
            requireHeads(group, "region", access.region());
            requireHeads(group, "profile", access.profile());
            requireHeads(group, "endpoint", access.endpoint());
        }
        List<Value> entries = file.find("storage").map(Value::items).orElse(List.of());
        for (int i = 0; i < entries.size(); i++) {
            checkStorage(entries.get(i), design.storage().get(i));
        }
    }

    private static void refuseWishes(Value group) {
        WISHES.forEach(key -> group.peek(key).ifPresent(wish -> {
            throw wish.error("This is made with a cluster whose head has provider ec2. Give it such a head, or name an"
                    + " instanceProfile, securityGroups or a placementGroup that exists.");
        }));
    }

    /** Otherwise its machines would be looked for in another account. */
    private static void requireHeads(Value group, String key, String heads) {
        Optional<Value> own = group.peek(key);
        if (!own.map(Value::text).orElse("").equals(heads)) {
            throw own.orElse(group)
                    .error("A group is in its head's account and region. %s"
                            .formatted(
                                    heads.isEmpty()
                                            ? "Give the head this too."
                                            : "Write '%s: %s' here.".formatted(key, heads)));
        }
    }

    private static void checkStorage(Value entry, Storage storage) {
        String kinds = switch (storage.kind()) {
            case DISK -> "vol";
            case EFS -> "fs";
            case LUSTRE -> "fs|fc";
            case NFS -> "fsvol";
        };
        entry.peek("id")
                .ifPresent(id -> id.matching(
                        "(%s)-[0-9a-z]{8,40}".formatted(kinds),
                        "an id that begins with %s-".formatted(kinds.replace("|", "- or "))));
        if (storage.keep() && storage.ec2().lastSnapshot()) {
            throw entry.error("A disk that is kept gets no last snapshot. Leave out keep or lastSnapshot.");
        }
        boolean stepped = storage.kind() == Storage.Kind.LUSTRE;
        if (stepped && storage.gibibytes() % (storage.ec2().storageType().equals("HDD") ? 600 : 1200) != 0) {
            throw entry.peek("size")
                    .orElse(entry)
                    .error("FSx has no Lustre of that size. Write 1200G, or a multiple of 2400G.");
        }
    }
}
