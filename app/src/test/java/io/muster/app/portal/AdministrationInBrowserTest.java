package io.muster.app.portal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;

class AdministrationInBrowserTest extends BrowserTest {
    @Test
    void aNodeIsDrainedAndResumed() throws IOException {
        browser.click("Nodes");
        browser.type("[name=q]", "n2");
        browser.await("the search", () -> !browser.text(".map").contains("n1"));
        browser.await("the node", () -> {
            browser.driver().findElement(By.cssSelector(".map a")).click();
            return true;
        });
        browser.awaitText("h1", "n2");
        browser.type("[name=reason]", "fan <b>2");
        browser.click("Drain");

        browser.awaitText("h1", "Drained");
        assertThat(cluster.output("sinfo -h -n n2 -o '%t %E'")).isEqualTo("drain fan <b>2");
        browser.screenshot("node-drained");
        browser.click("Resume");
        browser.awaitText("h1", "Idle");
    }

    @Test
    void anEmulatedClusterIsStartedEnteredAndTerminated() throws IOException {
        Path home = cluster.home().resolveSibling("clusters/demo/home");
        try {
            browser.click("Clusters");
            browser.screenshot("clusters-empty");
            browser.click("New cluster");
            browser.click("Amazon EC2");
            browser.type("[name='p.region']", "eu-west-1");
            browser.type("[name=name]", "demo");
            browser.driver().findElement(By.name("emulate")).click();
            assertThat(browser.driver().findElement(By.name("emulate")).isSelected())
                    .isTrue();
            browser.screenshot("cluster-form");
            browser.click("Create and start");

            browser.awaitText("h1", "Running");
            browser.awaitText("#cluster", "127.0.0.1");
            browser.screenshot("cluster");
            String page = browser.driver().getCurrentUrl();
            browser.click("Connect");
            browser.awaitText("h1", "Connect to demo");
            browser.screenshot("cluster-connect");
            browser.click("Open its portal");
            browser.awaitText(".brand", "demo");

            browser.open(page);
            browser.click("Terminate");
            browser.confirm();
            browser.awaitText("h1", "Terminated");
            assertThat(home).doesNotExist();
        } finally {
            cluster.muster("down", "--home", home.toString());
        }
    }
}
