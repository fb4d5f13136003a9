package io.muster.app.portal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.muster.app.RealCluster;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * All tests of this kind in a JVM share one real cluster and one browser, and each begins logged in as the cluster's owner.
 * So a test ends its own jobs, and leaves the nodes as it found them.
 */
@Tag(RealCluster.TAG)
public abstract class BrowserTest {
    private static final String CONFIG = """
            name: aurora
            nodes:
              - {names: "n[1-2]", cpus: 4, memory: 4G}
            jobs: {killWait: 2s, defaultMemoryPerCpu: 500M}
            """;

    protected static RealCluster cluster;
    protected static Browser browser;

    /** JUnit closes what is in its store when the last test has run. */
    @RegisterExtension
    static final BeforeAllCallback SHARED = context -> {
        assumeTrue(
                Browser.isInstalled(),
                "The portal's tests need chromium and chromedriver. To install them: sudo ./check");
        ExtensionContext.Store store = context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL);
        cluster = store.computeIfAbsent("portal's cluster", _ -> RealCluster.start(CONFIG), RealCluster.class);
        browser = store.computeIfAbsent("portal's browser", _ -> new Browser(), Browser.class);
    };

    @BeforeEach
    protected void logIn() {
        browser.open(cluster.output("muster login"));
    }

    @AfterEach
    protected void noScriptOrPolicyWasBroken() {
        assertThat(browser.errors()).isEmpty();
    }
}
