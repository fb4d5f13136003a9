package io.muster.app.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.muster.app.RealCluster;
import io.muster.protocol.CertificateAuthority;
import io.muster.protocol.Credentials;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The portal beyond loopback, on a network of the test's own. */
@Tag(RealCluster.TAG)
class PortalOverTlsTest {
    /** Follows a fresh link, trusting only the given authority, and prints where it arrives and whether the cookie is secure. */
    private static final String VISIT = """
            python3 - "$(muster login)" '%s' <<'END'
            import http.cookiejar, ssl, sys, urllib.request as web
            tls = ssl.create_default_context(cafile=sys.argv[2])
            tls.verify_flags &= ~ssl.VERIFY_X509_STRICT
            jar = http.cookiejar.CookieJar()
            browser = web.build_opener(web.ProxyHandler({}), web.HTTPSHandler(context=tls), web.HTTPCookieProcessor(jar))
            print(browser.open(sys.argv[1]).url, *(cookie.secure for cookie in jar))
            END
            """;

    @Test
    void itServesTheClustersCertificateUntilTheSiteGivesASoundOneOfItsOwn() throws Exception {
        RealCluster.requireRoot();
        assumeTrue(TestNetwork.isPossible(), "This test needs network namespaces.");
        try (var network = new TestNetwork();
                RealCluster cluster = RealCluster.unstarted("home").on(network.add("head"))) {
            String open = "nodes: []\nportal:\n  listen: all\n";
            String printed = cluster.up(
                            "--port",
                            "7000",
                            "--config",
                            cluster.write("open.yaml", open).toString())
                    .succeeded();
            String address = printed.replaceFirst("(?s).* https://(.*):7000/login/\\w+", "$1");
            String arrived = "https://" + address + ":7000/jobs True";
            assertThat(cluster.output(VISIT.formatted(cluster.home().resolve("keys/authority.crt"))))
                    .isEqualTo(arrived);

            Credentials site = Credentials.in(cluster.work().resolve("site"), "web");
            CertificateAuthority.open(cluster.work().resolve("site")).certifyForBrowsers(site, List.of(address));
            String own = open + "  certificate: " + site.certificate() + "\n  key: ";
            cluster.write("wrong.yaml", own + site.key().resolveSibling("authority.key"));
            cluster.write("right.yaml", own + site.key());

            assertThat(cluster.run("muster apply wrong.yaml").err()).contains("authority.key is not the key of");
            cluster.output("muster apply right.yaml");
            assertThat(cluster.output(VISIT.formatted(site.authority()))).isEqualTo(arrived);
        }
    }
}
