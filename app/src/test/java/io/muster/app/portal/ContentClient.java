package io.muster.app.portal;

import static org.assertj.core.api.Assertions.assertThat;

/** Clients of the second origin. */
final class ContentClient {
    private ContentClient() {}

    /** Follows the redirects that a browser would. It has the second origin's cookies, and none of the portal's. */
    static WebClient of(WebClient loggedIn, String contentUrl) {
        var client = new WebClient(contentUrl);
        WebClient.Answer granted = loggedIn.follow(client.get("/download"));
        assertThat(client.follow(granted).header("Location")).isEqualTo("/download");
        return client;
    }
}
