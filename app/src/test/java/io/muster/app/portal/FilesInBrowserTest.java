package io.muster.app.portal;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.RealCluster;
import io.muster.portal.web.Links;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;

class FilesInBrowserTest extends BrowserTest {
    @Test
    void filesAreUploadedViewedEditedRenamedAndDeleted() throws IOException {
        Path folder = Files.createDirectory(cluster.work().resolve("results"));
        String page = Links.to("/files", "path", folder);
        browser.open(page);
        browser.screenshot("files-empty");
        Path picture = RealCluster.CHECKOUT.resolve("docs/portal.png").toRealPath();
        Path script = cluster.write("a b<i>.sh", "#!/bin/sh\r\necho one\r\n");
        browser.driver().findElement(By.id("upload")).sendKeys(picture + "\n" + script);
        browser.awaitText("#entries", "a b<i>.sh");
        assertThat(folder.resolve("portal.png")).hasSameBinaryContentAs(picture);
        browser.click("New");
        browser.type("#new [name=name]", "checkpoints");
        browser.click("Make folder");
        browser.awaitText("#entries", "checkpoints");
        browser.screenshot("files");

        browser.click("portal.png");
        browser.await(
                "the picture",
                () -> Boolean.TRUE.equals(browser.driver()
                        .executeScript("return document.querySelector('.picture img').naturalWidth > 0")));
        browser.screenshot("file-picture");

        browser.open(page);
        browser.click("a b<i>.sh");
        browser.type("[name=text]", "#!/bin/sh\necho two\n");
        browser.click("Save");
        browser.awaitText("main", "is saved");
        browser.screenshot("file-editor");
        assertThat(Files.readString(folder.resolve("a b<i>.sh"))).isEqualTo("#!/bin/sh\r\necho two\r\n");

        browser.open(page);
        browser.click("Rename");
        browser.type("#rename [name=to]", "old");
        browser.screenshot("file-rename");
        browser.click("Rename it");
        browser.awaitText("main", "checkpoints is now old");
        browser.click("Delete");
        browser.confirm();
        browser.awaitText("main", "old is deleted");
    }
}
