package io.muster.app.portal;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.RealCluster;
import io.muster.app.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.interactions.Actions;

class SessionsInBrowserTest extends BrowserTest {
    @AfterEach
    void leaveNothingBehind() {
        cluster.run("""
                scancel -n portal/terminal; scancel -n portal/jupyterlab
                logs=$(getent passwd $UID | cut -d: -f6)/.muster-sessions
                rm -f "$logs"/aurora-*.log; rmdir "$logs"
                """);
    }

    @Test
    void aTerminalKeepsItsShellWhenItsTabIsClosedAndTheControllerRestarts() throws IOException {
        browser.click("Sessions");
        browser.screenshot("sessions-before");
        browser.open("/sessions/new/terminal");
        String sessions = start();
        browser.screenshot("sessions");
        String terminal = open();
        browser.awaitText(".xterm-rows", "@");
        type("unset HISTFILE; kept=$((6*7)); echo job-$SLURM_JOB_NAME $(stty size)");
        browser.awaitText(".xterm-rows", "job-portal/terminal");
        type("seq 60000; echo end-$kept");
        browser.awaitText(".xterm-rows", "end-42");
        browser.screenshot("terminal");

        browser.open(sessions);
        browser.awaitText("#sessions", "Time left");
        browser.open(terminal);
        browser.awaitText(".xterm-rows", "end-42");
        cluster.kill(cluster.controllerPid());
        browser.awaitText("#state", "Connecting again");
        cluster.up().succeeded();
        browser.await("the connection", () -> browser.text("#state").isEmpty());
        browser.awaitText(".xterm-rows", "end-42");
        type("echo still-$kept");
        browser.awaitText(".xterm-rows", "still-42");

        browser.open(sessions);
        browser.click("Stop");
        browser.confirm();
        browser.awaitText("#sessions", "Cancelled");
        assertThat(browser.errors()).allMatch(error -> error.contains("WebSocket"));
    }

    @Test
    void anotherUserOfTheNodeCannotConnectToASession() {
        RealCluster.requireRoot();
        browser.open("/sessions/new/terminal");
        start();
        String socket = cluster.output(
                        "srun --jobid $(squeue -h -t R -n portal/terminal -o %i) --overlap printenv SLURM_TMPDIR")
                + "/session.sock";
        String connect = "perl -MIO::Socket::UNIX -e 'IO::Socket::UNIX->new(shift) or die $!' " + socket;
        cluster.output(connect);
        assertThat(cluster.runAs("nobody", connect).err()).contains("Permission denied");
    }

    @Test
    void aCellRunsInJupyterLab() throws IOException, InterruptedException {
        Path real = TestServer.program("jupyter", "jupyter-lab");
        // The wrapper keeps Jupyter's own files out of the tester's home.
        cluster.output("""
                mkdir -p 'my env/bin' notebooks
                printf '#!/bin/sh\\nHOME="%%s" PATH="%s:$PATH" exec jupyter-lab "$@"\\n' "$PWD" >'my env/bin/jupyter-lab'
                chmod +x 'my env/bin/jupyter-lab'
                """.formatted(real.getParent()));
        browser.open("/sessions/new/jupyterlab");
        browser.type("[name=FORM_ENVIRONMENT]", cluster.work() + "/my env");
        browser.type("[name=FORM_FOLDER]", cluster.work() + "/notebooks");
        browser.screenshot("session-form");
        String sessions = start();
        open();
        browser.await("the launcher", () -> {
            browser.driver()
                    .findElement(By.cssSelector(".jp-LauncherCard[data-category=Notebook]"))
                    .click();
            return true;
        });
        browser.awaitText("#jp-main-statusbar", "Idle");
        browser.driver().findElement(By.cssSelector(".jp-Notebook .cm-content")).click();
        new Actions(browser.driver())
                .sendKeys("import os; os.environ['SLURM_JOB_NAME'] * 2")
                .keyDown(Keys.SHIFT)
                .sendKeys(Keys.ENTER)
                .keyUp(Keys.SHIFT)
                .perform();
        browser.awaitText(".jp-OutputArea-output", "portal/jupyterlabportal/jupyterlab");
        browser.screenshot("jupyterlab");
        assertThat((String) browser.driver().executeScript("return document.cookie"))
                .doesNotContain("muster-");
        browser.open(sessions);
        // What JupyterLab's own scripts complain of is not the portal's.
        var _ = browser.errors();
    }

    @Test
    void aMissingJupyterLabIsExplained() throws IOException {
        browser.open("/sessions/new/jupyterlab");
        browser.type("[name=FORM_ENVIRONMENT]", cluster.work() + "/no such environment");
        browser.click("Start session");
        browser.awaitText("#sessions", "JupyterLab is not installed where the job looked for it");
        browser.screenshot("session-missing");
    }

    /** Returns the address of the list, once the session can be opened. */
    private static String start() {
        browser.click("Start session");
        browser.awaitText("#sessions .session", "Open");
        return browser.driver().getCurrentUrl();
    }

    /** In this tab, where the button would make another. */
    private static String open() {
        String address =
                (String) browser.driver().executeScript("return document.querySelector('.session .primary').href");
        browser.open(address);
        return address;
    }

    private static void type(String line) {
        browser.driver().findElement(By.cssSelector(".xterm textarea")).sendKeys(line + Keys.ENTER);
    }
}
