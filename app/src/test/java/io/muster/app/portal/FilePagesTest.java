package io.muster.app.portal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.muster.app.RealCluster;
import io.muster.portal.web.Gate;
import io.muster.portal.web.Links;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FilePagesTest extends PortalTest {
    private static final String ODD = "a b|\"é<i>\n%41.html";

    @TempDir
    Path files;

    private WebClient alice;

    @BeforeEach
    void aliceOwnsAFolder() throws IOException {
        RealCluster.requireRoot();
        Files.setAttribute(files, "unix:uid", 1001);
        alice = portal.as("alice");
    }

    @Test
    void anOddNameIsUploadedListedDownloadedMovedAndDeleted() {
        assertThat(upload(ODD, "<script>1</script>").status()).isEqualTo(204);
        assertThat(upload(ODD, "other").status()).isEqualTo(409);
        assertThat(alice.get(at("/files", "")).body())
                .contains("é&lt;i&gt;\n%41")
                .doesNotContain("<i>");
        assertThat(alice.get(at("/files", ODD)).body()).doesNotContain("<script>1");

        WebClient content = ContentClient.of(alice, portal.contentUrl());
        WebClient.Answer whole = content.get(at("/download", ODD));
        assertThat(whole.body()).isEqualTo("<script>1</script>");
        assertThat(whole.header("Content-Disposition"))
                .isEqualTo("attachment; filename*=UTF-8''a%20b%7C%22%C3%A9%3Ci%3E%0A%2541.html");
        assertThat(content.get(at("/view", ODD)).header("Content-Security-Policy"))
                .startsWith("sandbox allow-scripts;");
        assertThat(content.send("GET", at("/download", ODD), "", "Range", "bytes=8-")
                        .body())
                .isEqualTo("1</script>");
        assertThat(content.send("GET", at("/download", ODD), "", "Range", "bytes=8-", "If-Range", "\"old\"")
                        .status())
                .isEqualTo(200);

        alice.follow(alice.post(at("/files/new", ""), "name", "sub"));
        assertThat(alice.follow(alice.post(named("/files/rename", ODD), "to", "sub"))
                        .text())
                .contains("is now " + files + "/sub/a b");
        alice.follow(alice.post(named("/files/delete", "sub")));
        assertThat(files).isEmptyDirectory();
    }

    @Test
    void anotherUserGetsNothingAndNoNameLeavesItsFolder() {
        upload("secret", "hers");
        WebClient bob = portal.as("bob");
        assertThat(bob.get(at("/files", "secret")).status()).isEqualTo(403);
        assertThat(bob.post(named("/files/delete", "secret")).status()).isEqualTo(403);
        assertThat(ContentClient.of(bob, portal.contentUrl())
                        .get(at("/download", "secret"))
                        .status())
                .isEqualTo(403);
        for (String name : new String[] {"", ".", "..", "../x"}) {
            assertThat(alice.post(named("/files/delete", name)).status()).isEqualTo(400);
        }
        assertThat(files.resolve("secret")).hasContent("hers");
    }

    @Test
    void anUploadMayExceedTheLimitOfFormsButNotTheRoom() throws IOException {
        assertThat(upload("large", "x".repeat(Gate.LARGEST_BODY + 1)).status()).isEqualTo(204);
        assertThat(Files.size(files.resolve("large"))).isEqualTo(Gate.LARGEST_BODY + 1);
        assertThat(alice.get(at("/files", "large")).text()).contains("too large to edit");
        assertThat(alice.post(named("/files/upload/check", "huge") + "&size=" + (1L << 59))
                        .text())
                .contains("It takes 512 PiB");
    }

    @Test
    void aSaveKeepsTheMarkTheLineEndingsAndTheMode() throws IOException {
        upload("run.sh", "\uFEFFone\r\n");
        Files.setAttribute(files.resolve("run.sh"), "unix:mode", 0750);
        String page = alice.get(at("/files", "run.sh")).body();
        assertThat(page).contains(">\n\uFEFFone\r\n</textarea>");

        alice.follow(save("run.sh", page, "\uFEFFone\r\ntwö\r\n"));
        assertThat(files.resolve("run.sh")).hasBinaryContent("\uFEFFone\r\ntwö\r\n".getBytes(UTF_8));
        assertThat(alice.get(at("/files", "run.sh")).text()).contains("rwxr-x---");
    }

    @Test
    void aFileThatHasChangedIsOverwrittenOnlyByASecondSave() throws IOException {
        upload("notes", "first\n");
        String page = alice.get(at("/files", "notes")).body();
        Files.writeString(files.resolve("notes"), "other\n");

        WebClient.Answer refused = save("notes", page, "mine\r\n");
        assertThat(refused.text()).contains("has changed since you opened it", "mine");
        assertThat(files.resolve("notes")).hasContent("other");
        alice.follow(save("notes", refused.body(), "mine\r\n"));
        assertThat(files.resolve("notes")).hasBinaryContent("mine\n".getBytes(UTF_8));
    }

    @Test
    void whatTheEditorWouldSpoilIsOnlyShown() throws IOException {
        Files.write(files.resolve("latin"), "é".getBytes(ISO_8859_1));
        upload("mixed", "a\r\nb\n");
        assertThat(alice.get(at("/files", "latin")).body())
                .contains("not in UTF-8")
                .doesNotContain("/files/save");
        assertThat(alice.get(at("/files", "mixed")).body())
                .contains("different ways")
                .doesNotContain("/files/save");
    }

    @Test
    void aLargeFolderIsPagedAndSearched() throws IOException {
        for (int number = 100; number < 350; number++) {
            Files.createFile(files.resolve("item" + number));
        }
        assertThat(alice.get(at("/files", "")).text())
                .contains("item299", "1 to 200 of 250")
                .doesNotContain("item300");
        assertThat(alice.get(at("/files", "") + "&page=9").text()).contains("item300", "201 to 250");
        assertThat(alice.get(at("/files", "") + "&q=M349").text())
                .contains("item349")
                .doesNotContain("item100");
    }

    private WebClient.Answer save(String name, String page, String text) {
        String version = page.replaceFirst("(?s).*name=\"version\" value=\"(\\w*)\".*", "$1");
        String crlf = page.contains("name=\"crlf\"") ? "yes" : "";
        return alice.post(named("/files/save", name), "version", version, "crlf", crlf, "text", text);
    }

    private WebClient.Answer upload(String name, String content) {
        return alice.send("POST", named("/files/upload", name), content, "X-Form-Token", alice.token());
    }

    private String at(String route, String name) {
        return Links.to(route, "path", files + "/" + name);
    }

    private String named(String route, String name) {
        return Links.to(route, "path", files, "name", name);
    }
}
