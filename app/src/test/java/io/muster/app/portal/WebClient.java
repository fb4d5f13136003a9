package io.muster.app.portal;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.portal.web.Links;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.text.StringEscapeUtils;

/** A browser without scripts: it keeps cookies, sends the form token, and follows no redirect by itself. */
public final class WebClient {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final Pattern TOKEN = Pattern.compile("name=\"form-token\" content=\"(\\w+)\"");

    private final String base;
    private final Map<String, String> cookies = new LinkedHashMap<>();
    private String token = "";

    public record Answer(int status, HttpHeaders headers, String body) {
        public String header(String name) {
            return headers.firstValue(name).orElse("");
        }

        /** What a reader would see, with single spaces. */
        public String text() {
            return StringEscapeUtils.unescapeHtml4(
                    body.replaceAll("<[^>]*>", " ").replaceAll("\\s+", " "));
        }
    }

    public WebClient(String base) {
        this.base = base;
    }

    public void logIn(String link) {
        assertThat(get(link).status()).isEqualTo(303);
        token = TOKEN.matcher(get("/account").body())
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }

    public String token() {
        return token;
    }

    public Answer get(String path) {
        return send("GET", path, "");
    }

    /** Sends a form, whose fields are given as name, value, name, value. */
    public Answer post(String path, String... fields) {
        String form = Links.to("", (Object[]) fields).replaceFirst("^\\?", "&");
        return send("POST", path, "token=" + token + form, "Content-Type", "application/x-www-form-urlencoded");
    }

    /** The page that an answer redirects to. */
    public Answer follow(Answer answer) {
        assertThat(answer.status()).as(answer.text()).isEqualTo(303);
        return get(answer.header("Location"));
    }

    /** Headers are given as name, value, name, value. */
    public Answer send(String method, String path, String body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(base).resolve(path))
                .timeout(Duration.ofMinutes(2))
                .method(method, HttpRequest.BodyPublishers.ofString(body));
        if (headers.length > 0) {
            request.headers(headers);
        }
        if (!cookies.isEmpty()) {
            request.header("Cookie", String.join("; ", cookies.values()));
        }
        try {
            HttpResponse<String> response = HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
            for (String header : response.headers().allValues("Set-Cookie")) {
                cookies.put(header.split("=")[0], header.split(";")[0]);
            }
            return new Answer(response.statusCode(), response.headers(), response.body());
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(method + " " + path + " got no answer", e);
        }
    }
}
