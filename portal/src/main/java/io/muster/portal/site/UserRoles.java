package io.muster.portal.site;

import io.muster.core.account.Accounts;
import io.muster.core.account.Member;
import io.muster.core.account.Revision;
import io.muster.core.api.PortalLogins;
import io.muster.core.api.Request;
import io.muster.core.audit.Deed;
import io.muster.core.catalog.Activity;
import io.muster.core.cost.Period;
import io.muster.core.value.BadInputException;
import io.muster.portal.web.Backend;
import io.muster.portal.web.Csv;
import io.muster.portal.web.Links;
import io.muster.portal.web.Role;
import io.muster.portal.web.Routes;
import io.muster.portal.web.Visit;
import io.muster.portal.web.Visitor;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A page of the users whom accounting or the portal knows. Two roles are accounting's levels, so sacctmgr sees the same.
 *
 * @param next the name after which the next page begins; empty on the last
 */
public record UserRoles(String text, List<Row> rows, boolean later, String next) {
    public static final List<Role> ROLES = List.of(Role.VIEWER, Role.USER, Role.OPERATOR, Role.ADMINISTRATOR);

    /** Each costs a call to the name service. */
    private static final int PAGE = 50;

    /**
     * One user.
     *
     * @param role {@link Role#STRANGER} if this host does not know the name
     * @param fixed why the visitor cannot change the role, or empty
     */
    public record Row(String name, String fullName, Role role, String fixed, List<String> accounts, long logins) {}

    public static void addTo(Routes routes) {
        routes.get("/users", Role.ADMINISTRATOR, UserRoles::show);
        routes.get("/users.csv", Role.ADMINISTRATOR, UserRoles::export);
        routes.post("/users/role", Role.ADMINISTRATOR, UserRoles::change);
        routes.post("/users/logout", Role.ADMINISTRATOR, UserRoles::logOut);
        routes.menu("Administration", "Users", "users", "/users");
    }

    /** Throws {@link BadInputException}, having changed nothing, if the user cannot have that role. */
    static void assign(Visit visit, String name, Role role) throws IOException {
        Backend backend = visit.backend();
        Visitor user = Visitor.named(name, backend)
                .orElseThrow(() -> new BadInputException(
                        "The controller's host has no user '%s'. Add them to it or to its directory first."
                                .formatted(name)));
        if (user.role() == role) {
            return;
        }
        if (!fixed(visit, user).isEmpty()) {
            throw new BadInputException(
                    "The role of %s cannot be changed here. %s.".formatted(name, fixed(visit, user)));
        }
        if (role == Role.USER && Visitor.isDeclaredViewer(user.caller(), backend)) {
            throw new BadInputException(
                    "portal.viewers in cluster.yaml makes %s a viewer. Change that, and run muster apply."
                            .formatted(name));
        }
        Member before = visit.cluster().accounts().members().get(name);
        Member.Level level = role == Role.ADMINISTRATOR
                ? Member.Level.ADMINISTRATOR
                : role == Role.OPERATOR ? Member.Level.OPERATOR : Member.Level.NONE;
        if (level != visit.cluster().accounts().levelOf(name)) {
            var revision = new Revision(
                    before, Objects.requireNonNullElse(before, Member.of(name)).withLevel(level));
            var _ = visit.request(new Request.ReviseAccounts(List.of(revision), List.of(), false));
        }
        backend.audit()
                .record(
                        visit.caller(),
                        new Deed(
                                "set role",
                                name,
                                "from %s to %s".formatted(user.role().text(), role.text())));
        backend.site()
                .change(site -> site.withViewers(Stream.concat(
                                site.viewers().stream().filter(other -> !other.equals(name)),
                                role == Role.VIEWER ? Stream.of(name) : Stream.empty())
                        .toList()));
    }

    private static String fixed(Visit visit, Visitor user) {
        if (Visitor.ownsCluster(user.caller(), visit.cluster())) {
            return "Always an administrator";
        }
        return user.id() == visit.visitor().id() ? "Another administrator must change your own" : "";
    }

    private static void show(Visit visit) {
        String after = visit.query("after");
        List<Row> rows = rows(visit, after).limit(PAGE + 1L).toList();
        visit.render(
                "site/users",
                new UserRoles(
                        visit.query("q"),
                        rows.stream().limit(PAGE).toList(),
                        !after.isEmpty(),
                        rows.size() > PAGE ? rows.get(PAGE - 1).name() : ""));
    }

    private static void export(Visit visit) throws IOException {
        List<Row> rows = rows(visit, "").toList();
        var csv = new Csv(visit, "users.csv", List.of("User", "FullName", "Role", "Accounts", "Logins"));
        for (Row row : rows) {
            csv.row(List.of(
                    row.name(),
                    row.fullName(),
                    row.role() == Role.STRANGER ? "" : row.role().text(),
                    String.join(",", row.accounts()),
                    row.logins()));
        }
        csv.finish();
    }

    private static Stream<Row> rows(Visit visit, String after) {
        Backend backend = visit.backend();
        Accounts tree = visit.cluster().accounts();
        Map<String, List<String>> accounts = tree.accountsByUser();
        Map<String, Long> logins = backend.logins().sessions().stream()
                .collect(Collectors.groupingBy(PortalLogins.Session::user, Collectors.counting()));
        var names = new TreeSet<>(tree.members().keySet());
        names.addAll(logins.keySet());
        names.addAll(backend.site().profile().viewers());
        backend.settings().viewers().stream()
                .filter(name -> !name.startsWith("@"))
                .forEach(names::add);
        backend.catalog()
                .activity()
                .byOwner(Period.DAY.start(visit.now().minus(Activity.MEMORY)))
                .keySet()
                .forEach(owner -> names.add(owner.user()));
        names.add(visit.cluster().about().administrator().name());
        String text = visit.query("q").strip().toLowerCase(Locale.ROOT);
        return names.tailSet(after, false).stream()
                .filter(name -> name.toLowerCase(Locale.ROOT).contains(text))
                .map(name -> {
                    Optional<Visitor> user = Visitor.named(name, backend);
                    return new Row(
                            name,
                            user.map(found -> found.login().fullName()).orElse(""),
                            user.map(Visitor::role).orElse(Role.STRANGER),
                            user.map(found -> fixed(visit, found)).orElse("Not a user of this host"),
                            accounts.getOrDefault(name, List.of()),
                            logins.getOrDefault(name, 0L));
                });
    }

    private static void change(Visit visit) throws IOException {
        String name = visit.field("user").strip();
        Role role = ROLES.stream()
                .filter(each -> each.text().equals(visit.field("role")))
                .findFirst()
                .orElseThrow(() -> new BadInputException("A role is viewer, user, operator or administrator."));
        assign(visit, name, role);
        visit.redirect(
                Links.local(visit.field("back"), "/users"), "The role of %s is %s.".formatted(name, role.text()));
    }

    private static void logOut(Visit visit) {
        String name = visit.field("user");
        visit.backend().audit().record(visit.caller(), new Deed("end logins", name, ""));
        visit.backend().logins().end(session -> session.user().equals(name));
        visit.redirect(
                Links.local(visit.field("back"), "/users"), "Every browser of %s is logged out.".formatted(name));
    }
}
