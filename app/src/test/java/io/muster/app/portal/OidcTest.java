package io.muster.app.portal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.nimbusds.oauth2.sdk.pkce.CodeChallenge;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.oauth2.sdk.util.URLUtils;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.muster.core.api.PortalSettings;
import io.muster.portal.web.Links;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Against a provider on loopback that insists on the client's secret and on PKCE. */
class OidcTest extends PortalTest {
    private HttpServer provider;
    private ECKey key;
    private String issuer;
    private volatile String challenge;
    private volatile String idToken;

    @BeforeEach
    void startProvider() throws IOException, JOSEException {
        key = new ECKeyGenerator(Curve.P_256).generate();
        provider = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        issuer = "http://127.0.0.1:" + provider.getAddress().getPort();
        provider.createContext(
                "/.well-known/openid-configuration", call -> answer(call, 200, """
                {"issuer": "@", "authorization_endpoint": "@/auth", "token_endpoint": "@/token", "jwks_uri": "@/keys",
                 "userinfo_endpoint": "@/user", "subject_types_supported": ["public"]}""".replace("@", issuer)));
        provider.createContext("/keys", call -> answer(call, 200, new JWKSet(key).toString()));
        provider.createContext(
                "/user", call -> answer(call, 200, "{\"sub\": \"1\", \"preferred_username\": \"bob@lab.test\"}"));
        provider.createContext("/token", this::exchange);
        provider.start();
        Path secret = Files.writeString(folder.resolve("secret"), "sesame\r\n");
        var oidc = new PortalSettings.Oidc(issuer, "muster", secret.toString(), "preferred_username", "lab.test");
        configure(settings -> settings.withPortal(settings.portal().withOidc(oidc)));
    }

    @AfterEach
    void stopProvider() {
        provider.stop(0);
    }

    @Test
    void aUserOfTheProviderArrivesAtThePageTheyAskedFor() throws JOSEException {
        WebClient browser = portal.stranger();
        assertThat(browser.get("/login").text()).contains("Continue with your organisation");

        assertThat(logIn(browser, key, claims -> claims).header("Location")).isEqualTo("/history?q=a.b");
        assertThat(browser.get("/account").text()).contains("/home/first.last");
    }

    @Test
    void aNameThatTheTokenLacksIsAskedFor() throws JOSEException {
        WebClient browser = portal.stranger();
        logIn(browser, key, claims -> claims.claim("preferred_username", null));
        assertThat(browser.get("/account").text()).contains("/home/bob");
    }

    @Test
    void nothingElseLogsAnyoneIn() throws JOSEException {
        WebClient browser = portal.stranger();
        assertThat(logIn(browser, new ECKeyGenerator(Curve.P_256).generate(), claims -> claims)
                        .text())
                .contains("not valid");
        assertThat(logIn(browser, key, claims -> claims.audience("another")).text())
                .contains("not valid");
        assertThat(logIn(browser, key, claims -> claims.claim("nonce", "old")).text())
                .contains("not valid");
        assertThat(logIn(browser, key, claims -> claims.expirationTime(new Date(0)))
                        .text())
                .contains("not valid");
        assertThat(logIn(browser, key, named("alice@other.test")).text()).contains("not of the domain");
        assertThat(logIn(browser, key, named("root@lab.test")).text()).contains("system account");
        assertThat(logIn(browser, key, named("1001@lab.test")).text()).contains("no user named 1001");
        browser.get("/oidc/start");
        assertThat(browser.get("/oidc/callback?code=c&state=someone-elses").text())
                .contains("not begun in this browser");

        assertThat(cluster.controller().logins().sessions()).isEmpty();
    }

    private static UnaryOperator<JWTClaimsSet.Builder> named(String name) {
        return claims -> claims.claim("preferred_username", name);
    }

    private WebClient.Answer logIn(WebClient browser, ECKey signer, UnaryOperator<JWTClaimsSet.Builder> change)
            throws JOSEException {
        String there = browser.get("/oidc/start?next=%2Fhistory%3Fq%3Da.b").header("Location");
        assertThat(there).startsWith(issuer + "/auth?");
        Map<String, List<String>> asked =
                URLUtils.parseParameters(URI.create(there).getRawQuery());
        JWTClaimsSet.Builder claims = new JWTClaimsSet.Builder()
                .issuer(issuer)
                .subject("1")
                .audience("muster")
                .issueTime(new Date())
                .expirationTime(Date.from(Instant.now().plusSeconds(600)))
                .claim("nonce", asked.get("nonce").getFirst())
                .claim("preferred_username", "first.last@lab.test");
        var token = new SignedJWT(
                new JWSHeader(JWSAlgorithm.ES256), change.apply(claims).build());
        token.sign(new ECDSASigner(signer));
        idToken = token.serialize();
        challenge = asked.get("code_challenge").getFirst();
        return browser.get(Links.to(
                asked.get("redirect_uri").getFirst(),
                "code",
                "c",
                "state",
                asked.get("state").getFirst()));
    }

    private void exchange(HttpExchange call) throws IOException {
        var verifier = new CodeVerifier(
                URLUtils.parseParameters(new String(call.getRequestBody().readAllBytes(), UTF_8))
                        .get("code_verifier")
                        .getFirst());
        String client = "Basic " + Base64.getEncoder().encodeToString("muster:sesame".getBytes(UTF_8));
        if (client.equals(call.getRequestHeaders().getFirst("Authorization"))
                && CodeChallenge.compute(CodeChallengeMethod.S256, verifier)
                        .getValue()
                        .equals(challenge)) {
            answer(
                    call,
                    200,
                    "{\"access_token\": \"a\", \"token_type\": \"Bearer\", \"id_token\": \"" + idToken + "\"}");
        } else {
            answer(call, 400, "{\"error\": \"invalid_grant\"}");
        }
    }

    private static void answer(HttpExchange call, int status, String json) throws IOException {
        call.getResponseHeaders().set("Content-Type", "application/json");
        call.sendResponseHeaders(status, 0);
        try (OutputStream out = call.getResponseBody()) {
            out.write(json.getBytes(UTF_8));
        }
    }
}
