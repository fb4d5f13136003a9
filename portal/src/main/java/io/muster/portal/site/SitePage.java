package io.muster.portal.site;

import io.javalin.http.HttpStatus;
import io.muster.core.audit.Deed;
import io.muster.core.value.BadInputException;
import io.muster.portal.site.SiteProfile.CloudAccount;
import io.muster.portal.web.Links;
import io.muster.portal.web.Role;
import io.muster.portal.web.Routes;
import io.muster.portal.web.Visit;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;

/**
 * The first-run page, which is also where the same things are changed later.
 *
 * @param values by field; never a secret
 * @param secretFor the provider whose secret is stored, or empty
 */
public record SitePage(boolean first, Map<String, String> values, String secretFor, String refusal) {
    public static final List<Cloud> CLOUDS = List.of(
            new Cloud(
                    "ec2",
                    "Amazon Web Services",
                    "eu-west-1",
                    List.of(
                            new Credential("AWS_ACCESS_KEY_ID", "Access key id", false, true),
                            new Credential("AWS_SECRET_ACCESS_KEY", "Secret access key", true, true))),
            new Cloud(
                    "azure",
                    "Microsoft Azure",
                    "westeurope",
                    List.of(
                            new Credential("AZURE_SUBSCRIPTION_ID", "Subscription id", false, false),
                            new Credential("AZURE_TENANT_ID", "Tenant id", false, true),
                            new Credential("AZURE_CLIENT_ID", "Application id", false, true),
                            new Credential("AZURE_CLIENT_SECRET", "Application secret", true, true))));

    private static final int LONGEST_NAME = 60;

    /** A cloud that clusters can be made in. */
    public record Cloud(String provider, String title, String exampleRegion, List<Credential> credentials) {}

    /** Those that are {@code ofLogin} are given all together, or not at all. */
    public record Credential(String variable, String label, boolean secret, boolean ofLogin) {}

    public static void addTo(Routes routes) {
        routes.get("/site", Role.ADMINISTRATOR, SitePage::show);
        routes.post("/site", Role.ADMINISTRATOR, SitePage::save);
        routes.post("/site/later", Role.ADMINISTRATOR, visit -> {
            visit.backend().site().change(SiteProfile::asSetUp);
            visit.redirect(Links.local(visit.field("back"), "/"), "You can do that at any time under Site.");
        });
        routes.menu("Administration", "Site", "settings", "/site");
    }

    public String value(String field) {
        return values.getOrDefault(field, "");
    }

    private static void show(Visit visit) {
        SiteProfile site = visit.backend().site().profile();
        var values = new HashMap<>(site.cloud().variables());
        values.putAll(Map.of(
                "name",
                site.name(),
                "administrator",
                site.setUp() ? site.administrator() : visit.visitor().name(),
                "sshKey",
                site.sshKey(),
                "provider",
                site.cloud().provider(),
                site.cloud().provider() + "-region",
                site.cloud().region()));
        render(visit, values, "");
    }

    private static void render(Visit visit, Map<String, String> values, String refusal) {
        SiteProfile site = visit.backend().site().profile();
        String secretFor = "";
        for (Cloud cloud : CLOUDS) {
            for (Credential credential : cloud.credentials()) {
                if (credential.secret()) {
                    values.remove(credential.variable());
                    secretFor =
                            site.cloud().variables().containsKey(credential.variable()) ? cloud.provider() : secretFor;
                }
            }
        }
        visit.render("site/site", new SitePage(!site.setUp(), values, secretFor, refusal));
    }

    private static void save(Visit visit) throws IOException {
        SiteProfile old = visit.backend().site().profile();
        String administrator = visit.field("administrator").strip();
        SiteProfile asked;
        try {
            asked = new SiteProfile(
                    true, nameIn(visit), administrator, keyIn(visit), accountIn(visit, old.cloud()), List.of());
            if (!administrator.isEmpty() && !administrator.equals(old.administrator())) {
                UserRoles.assign(visit, administrator, Role.ADMINISTRATOR);
            }
        } catch (BadInputException e) {
            var typed = new HashMap<String, String>();
            visit.http().formParamMap().keySet().forEach(field -> typed.put(field, visit.field(field)));
            // What was refused may be a private key.
            typed.computeIfPresent(
                    "sshKey", (_, key) -> key.contains("PRIVATE KEY") || key.contains("PuTTY-User-Key") ? "" : key);
            render(visit.withStatus(HttpStatus.UNPROCESSABLE_CONTENT), typed, String.valueOf(e.getMessage()));
            return;
        }
        String changes = changes(old, asked);
        if (!changes.isEmpty()) {
            visit.backend().audit().record(visit.caller(), new Deed("update site", asked.name(), changes));
        }
        visit.backend().site().change(now -> asked.withViewers(now.viewers()));
        visit.redirect(
                old.setUp() ? "/site" : "/clusters",
                old.setUp() ? "The site's settings are saved." : "The site is set up.");
    }

    private static String changes(SiteProfile old, SiteProfile now) {
        var changes = new StringJoiner("; ");
        if (!old.name().equals(now.name())) {
            changes.add("Name=" + now.name());
        }
        if (!old.administrator().equals(now.administrator())) {
            changes.add("Administrator=" + now.administrator());
        }
        if (!old.sshKey().equals(now.sshKey())) {
            changes.add(now.sshKey().isEmpty() ? "SSH key removed" : "SSH key set");
        }
        if (!old.cloud().equals(now.cloud())) {
            changes.add("Cloud=" + now.cloud()
                    + (old.cloud().variables().equals(now.cloud().variables()) ? "" : ", credentials changed"));
        }
        return changes.toString();
    }

    private static String nameIn(Visit visit) {
        String name = visit.field("name").strip();
        if (name.length() > LONGEST_NAME || name.codePoints().anyMatch(Character::isISOControl)) {
            throw new BadInputException(
                    "The site's name is one line of at most %d characters.".formatted(LONGEST_NAME));
        }
        return name;
    }

    private static String keyIn(Visit visit) {
        String key = visit.field("sshKey").strip();
        if (!key.isEmpty() && !key.matches("(ssh|ecdsa|sk)-[\\w@.-]+ AAAA[A-Za-z0-9+/]+={0,2}( \\P{Cntrl}*)?")) {
            throw new BadInputException(
                    "That is not a public SSH key. Paste the one line of a .pub file, such as ~/.ssh/id_ed25519.pub, and never the private key.");
        }
        return key;
    }

    /** An empty secret keeps the stored one, as long as it is for the same login. */
    private static CloudAccount accountIn(Visit visit, CloudAccount old) {
        String provider = visit.field("provider");
        if (provider.isEmpty()) {
            return CloudAccount.NONE;
        }
        Cloud cloud = CLOUDS.stream()
                .filter(each -> each.provider().equals(provider))
                .findFirst()
                .orElseThrow(() -> new BadInputException("Choose one of the clouds that the page offers."));
        String region = visit.field(provider + "-region").strip();
        if (!region.matches("[a-z0-9-]{0,40}")) {
            throw new BadInputException(
                    "Write the region as its cloud's tools do, like %s.".formatted(cloud.exampleRegion()));
        }
        var variables = new TreeMap<String, String>();
        boolean sameLogin = true;
        for (Credential credential : cloud.credentials()) {
            String stored = old.variables().getOrDefault(credential.variable(), "");
            String typed = visit.field(credential.variable()).strip();
            if (!typed.matches("\\p{Graph}{0,1000}")) {
                throw new BadInputException(
                        "%s has a space or an odd character in it. Copy it again.".formatted(credential.label()));
            }
            variables.put(credential.variable(), credential.secret() && typed.isEmpty() && sameLogin ? stored : typed);
            sameLogin &= !credential.ofLogin() || typed.equals(stored);
        }
        variables.values().removeIf(String::isEmpty);
        List<Credential> login =
                cloud.credentials().stream().filter(Credential::ofLogin).toList();
        List<String> missing = login.stream()
                .filter(each -> !variables.containsKey(each.variable()))
                .map(Credential::label)
                .toList();
        if (!missing.isEmpty() && missing.size() < login.size()) {
            throw new BadInputException(
                    "The cloud account lacks: %s. Give all its credentials, or none to use the controller's own."
                            .formatted(String.join(", ", missing)));
        }
        return new CloudAccount(provider, region, variables);
    }
}
