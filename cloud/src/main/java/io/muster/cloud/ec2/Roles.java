package io.muster.cloud.ec2;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.muster.core.cloud.Ec2Permissions;
import io.muster.core.cloud.Ec2Template;
import io.muster.core.cloud.Group;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;
import software.amazon.awssdk.services.iam.IamClient;
import software.amazon.awssdk.services.iam.model.AttachedPolicy;
import software.amazon.awssdk.services.iam.model.DeleteRoleResponse;
import software.amazon.awssdk.services.iam.model.InstanceProfile;
import software.amazon.awssdk.services.iam.model.Role;
import software.amazon.awssdk.services.iam.model.Tag;
import software.amazon.awssdk.utils.BinaryUtils;
import software.amazon.awssdk.utils.Md5Utils;

/** The roles and instance profiles of the head and of each group. IAM cannot search by tag, so they share a path. */
final class Roles implements AutoCloseable {
    private static final String GONE = "^NoSuchEntity";
    private static final String OWN_POLICY = "muster";
    private static final String USED_NOTE = "ec2.roles";
    private static final int LONGEST_NAME = 64;

    private final Estate estate;
    private final Rights rights;
    private final IamClient iam;

    Roles(Estate estate, Rights rights) {
        this.estate = estate;
        this.rights = rights;
        iam = estate.session().patientClient(IamClient.builder());
    }

    /** Says whether a group has got a profile that it did not have. */
    boolean make() throws InterruptedException {
        boolean isNews = estate.groups().stream()
                .anyMatch(group -> Estate.templateOf(group).instanceProfile().isEmpty()
                        && findProfile(name(partOf(group))).isEmpty());
        boolean makesHeadRole = isMade(estate.settings().machine());
        var nodeRoles = new TreeSet<String>();
        for (Group group : estate.groups()) {
            Ec2Template template = Estate.templateOf(group);
            if (template.instanceProfile().isEmpty()) {
                nodeRoles.add(make(partOf(group), template.permissions(), rights.ofAny(template)));
            } else if (makesHeadRole) {
                nodeRoles.add(namedRole(template).orElseThrow());
            }
        }
        if (estate.settings().machine().instanceProfile().isEmpty()) {
            var _ = make(Estate.HEAD, estate.settings().machine().permissions(), rights.ofHead(List.copyOf(nodeRoles)));
        }
        return isNews;
    }

    String profileOfHead() {
        return profile(estate.settings().machine(), Estate.HEAD);
    }

    String profileOf(Group group) {
        return profile(Estate.templateOf(group), partOf(group));
    }

    /** The ARN of the role that the file names, itself or by its profile. */
    Optional<String> namedRole(Ec2Template template) {
        if (isMade(template)) {
            return Optional.empty();
        }
        String profile = template.instanceProfile();
        if (profile.isEmpty()) {
            return Optional.of(
                    iam.getRole(get -> get.roleName(template.permissions().role()))
                            .role()
                            .arn());
        }
        return Optional.of(iam
                .getInstanceProfile(get -> get.instanceProfileName(profile.substring(profile.lastIndexOf('/') + 1)))
                .instanceProfile()
                .roles()
                .stream()
                .findFirst()
                .orElseThrow(() -> new Unfit("Instance profile %s has no role. Add one to it.".formatted(profile)))
                .arn());
    }

    void requirePolicy(String arn) {
        var _ = iam.getPolicy(get -> get.policyArn(arn));
    }

    /** One who has named every profile may have no right to ask IAM anything. */
    void remove() throws InterruptedException {
        for (String path : estate.notebook().get(USED_NOTE).stream()
                .flatMap(paths -> Stream.of(paths.split(" ")))
                .toList()) {
            iam.listInstanceProfilesPaginator(list -> list.pathPrefix(path)).instanceProfiles().stream()
                    .filter(profile -> profile.path().equals(path))
                    .toList()
                    .forEach(this::remove);
            List<Role> roles = iam.listRolesPaginator(list -> list.pathPrefix(path)).roles().stream()
                    .filter(role -> role.path().equals(path))
                    .toList();
            for (Role role : roles) {
                var _ = estate.insist(
                        "role %s to be let go".formatted(role.roleName()),
                        "^DeleteConflict",
                        () -> Estate.unless(GONE, () -> removeRole(role.roleName())));
            }
        }
        estate.notebook().remove(USED_NOTE);
    }

    @Override
    public void close() {
        iam.close();
    }

    private static boolean isMade(Ec2Template template) {
        return template.instanceProfile().isEmpty()
                && template.permissions().role().isEmpty();
    }

    private static String partOf(Group group) {
        return "node-" + group.name();
    }

    private String profile(Ec2Template template, String part) {
        return template.instanceProfile().isEmpty() ? name(part) : template.instanceProfile();
    }

    private String name(String part) {
        String whole = estate.settings().iamPrefix() + estate.name(part);
        String digest = BinaryUtils.toHex(Md5Utils.computeMD5Hash(whole.getBytes(UTF_8)))
                .substring(0, 12);
        return whole.length() <= LONGEST_NAME ? whole : whole.substring(0, LONGEST_NAME - digest.length()) + digest;
    }

    private String path() {
        return estate.settings().iamPath() + estate.id() + "/";
    }

    /** Gives the role's ARN. */
    private String make(String part, Ec2Permissions permissions, Policy own) throws InterruptedException {
        String paths = estate.notebook().get(USED_NOTE).orElse("");
        if (!List.of(paths.split(" ")).contains(path())) {
            estate.notebook().put(USED_NOTE, (paths + " " + path()).strip());
        }
        String name = name(part);
        Role role = permissions.role().isEmpty()
                ? makeRole(part, permissions.policies(), own)
                : iam.getRole(get -> get.roleName(permissions.role())).role();
        InstanceProfile profile = findProfile(name)
                .orElseGet(() -> iam.createInstanceProfile(create ->
                                create.instanceProfileName(name).path(path()).tags(tags(part)))
                        .instanceProfile());
        if (profile.roles().stream().noneMatch(held -> held.roleName().equals(role.roleName()))) {
            empty(profile);
            var _ = estate.insist(
                    "IAM to know profile " + name,
                    GONE,
                    () -> iam.addRoleToInstanceProfile(
                            add -> add.instanceProfileName(name).roleName(role.roleName())));
        }
        return role.arn();
    }

    private Optional<InstanceProfile> findProfile(String name) {
        return Estate.unless(
                GONE,
                () -> iam.getInstanceProfile(get -> get.instanceProfileName(name))
                        .instanceProfile());
    }

    private Role makeRole(String part, List<String> policies, Policy own) throws InterruptedException {
        String name = name(part);
        String boundary = estate.settings().permissionsBoundary();
        Role role = Estate.unless(
                        GONE, () -> iam.getRole(get -> get.roleName(name)).role())
                .orElseGet(() -> iam.createRole(create -> create.roleName(name)
                                .path(path())
                                .assumeRolePolicyDocument(rights.trust().json())
                                .permissionsBoundary(boundary.isEmpty() ? null : boundary)
                                .tags(tags(part)))
                        .role());
        if (own.isEmpty()) {
            Estate.tolerating(
                    GONE,
                    () -> iam.deleteRolePolicy(delete -> delete.roleName(name).policyName(OWN_POLICY)));
        } else {
            var _ = estate.insist(
                    "IAM to know role " + name,
                    GONE,
                    () -> iam.putRolePolicy(
                            put -> put.roleName(name).policyName(OWN_POLICY).policyDocument(own.json())));
        }
        attachOnly(name, policies);
        return role;
    }

    private void attachOnly(String role, List<String> policies) {
        List<String> attached =
                iam.listAttachedRolePoliciesPaginator(list -> list.roleName(role)).attachedPolicies().stream()
                        .map(AttachedPolicy::policyArn)
                        .toList();
        attached.stream()
                .filter(arn -> !policies.contains(arn))
                .forEach(arn ->
                        iam.detachRolePolicy(detach -> detach.roleName(role).policyArn(arn)));
        policies.stream()
                .filter(arn -> !attached.contains(arn))
                .forEach(arn ->
                        iam.attachRolePolicy(attach -> attach.roleName(role).policyArn(arn)));
    }

    private void empty(InstanceProfile profile) {
        for (Role role : profile.roles()) {
            Estate.tolerating(
                    GONE,
                    () -> iam.removeRoleFromInstanceProfile(
                            remove -> remove.instanceProfileName(profile.instanceProfileName())
                                    .roleName(role.roleName())));
        }
    }

    private void remove(InstanceProfile profile) {
        empty(profile);
        Estate.tolerating(
                GONE,
                () -> iam.deleteInstanceProfile(delete -> delete.instanceProfileName(profile.instanceProfileName())));
    }

    private DeleteRoleResponse removeRole(String name) {
        attachOnly(name, List.of());
        for (String policy : iam.listRolePolicies(list -> list.roleName(name)).policyNames()) {
            iam.deleteRolePolicy(delete -> delete.roleName(name).policyName(policy));
        }
        return iam.deleteRole(delete -> delete.roleName(name));
    }

    private List<Tag> tags(String part) {
        return estate.tags(part).entrySet().stream()
                .map(tag ->
                        Tag.builder().key(tag.getKey()).value(tag.getValue()).build())
                .toList();
    }
}
