package io.muster.app.portal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class JobsInBrowserTest extends BrowserTest {
    private static final String ODD = "a b|c/é<i>";

    @Test
    void aJobIsSubmittedWatchedAndCancelled() throws IOException {
        browser.click("New job");
        browser.type("[name=mem]", "9T");
        browser.awaitText("#check", "would be refused");
        browser.screenshot("submit-refused");
        browser.type("[name=mem]", "200M");
        browser.type("[name=job-name]", ODD);
        browser.type("[name=folder]", cluster.work().toString());
        browser.type(
                "#script",
                "#!/bin/sh\necho '<b>first'\nuntil [ -e go ]; do sleep 0.1; done\necho second\nsrun python3 -c 'import time; held = b\"x\" * (100 << 20); time.sleep(600)'\n");
        browser.awaitText("#check", "200 MiB");
        browser.screenshot("submit");
        browser.click("Submit job");

        browser.awaitText("h1", ODD);
        browser.awaitText(".log", "<b>first");
        cluster.write("go", "");
        browser.awaitText(".log", "<b>first\nsecond");
        browser.await(
                "the step's memory in a plot",
                () -> browser.text(".plots").matches("(?s).*peak 1\\d\\d MiB of 200 MiB.*"));
        browser.screenshot("job");

        browser.click("Cancel job");
        browser.confirm();
        browser.awaitText("h1", "Cancelled");
        browser.awaitText(".log", "CANCELLED AT");
    }

    @Test
    void theListFollowsTheQueueAndItsSearchWithoutReloading() throws IOException {
        browser.driver().executeScript("window.unreloaded = true");
        browser.screenshot("jobs-before");
        String kept = cluster.output("sbatch --parsable -H -J listed-kept --wrap true");
        String other = cluster.output("sbatch --parsable -H -J listed-other --wrap true");
        browser.awaitText("#jobs", "listed-other");

        browser.driver().switchTo().activeElement().sendKeys("/");
        browser.driver().switchTo().activeElement().sendKeys("LISTED-K");
        browser.await("the search", () -> !browser.text("#jobs").contains("listed-other"));
        assertThat(browser.driver().executeScript("return window.unreloaded")).isEqualTo(true);

        browser.click("Cancel");
        browser.confirm();
        browser.awaitText("main", "Job " + kept + " is cancelled.");
        assertThat(browser.driver().getCurrentUrl()).contains("q=LISTED-K");
        cluster.output("scancel " + other);
    }
}
