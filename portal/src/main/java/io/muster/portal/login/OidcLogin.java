package io.muster.portal.login;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jwt.JWT;
import com.nimbusds.oauth2.sdk.AuthorizationCode;
import com.nimbusds.oauth2.sdk.AuthorizationCodeGrant;
import com.nimbusds.oauth2.sdk.GeneralException;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.TokenRequest;
import com.nimbusds.oauth2.sdk.TokenResponse;
import com.nimbusds.oauth2.sdk.auth.ClientSecretBasic;
import com.nimbusds.oauth2.sdk.auth.Secret;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.http.HTTPResponse;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.id.Issuer;
import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.openid.connect.sdk.AuthenticationRequest;
import com.nimbusds.openid.connect.sdk.Nonce;
import com.nimbusds.openid.connect.sdk.OIDCTokenResponse;
import com.nimbusds.openid.connect.sdk.OIDCTokenResponseParser;
import com.nimbusds.openid.connect.sdk.UserInfoRequest;
import com.nimbusds.openid.connect.sdk.UserInfoResponse;
import com.nimbusds.openid.connect.sdk.claims.ClaimsSet;
import com.nimbusds.openid.connect.sdk.claims.IDTokenClaimsSet;
import com.nimbusds.openid.connect.sdk.op.OIDCProviderMetadata;
import com.nimbusds.openid.connect.sdk.token.OIDCTokens;
import com.nimbusds.openid.connect.sdk.validators.IDTokenValidator;
import io.javalin.http.HttpStatus;
import io.muster.core.api.PortalSettings.Oidc;
import io.muster.portal.web.BrowserDoor;
import io.muster.portal.web.Links;
import io.muster.portal.web.Problem;
import io.muster.portal.web.Visit;
import java.io.IOException;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** OpenID Connect's code flow, with PKCE. A login in progress is a cookie of its browser, so strangers fill no table here. */
final class OidcLogin {
    private static final Logger LOG = LoggerFactory.getLogger(OidcLogin.class);
    private static final String COOKIE = "oidc";
    private static final Duration PATIENCE = Duration.ofMinutes(15);
    private static final int TIMEOUT_MILLIS = 10_000;

    /** Those below are the system's own accounts, whose names anyone might pick at a provider. */
    private static final long FIRST_PERSON = 500;

    private final Cache<String, OIDCProviderMetadata> providers =
            Caffeine.newBuilder().expireAfterWrite(Duration.ofMinutes(10)).build();

    private record Begun(State state, Nonce nonce, CodeVerifier verifier, String next) {
        static Optional<Begun> parse(String cookie) {
            return Optional.of(List.of(cookie.split("\\.", 4)))
                    .filter(_ -> cookie.matches("([\\w-]{43}\\.){3}([\\w*.-]|%\\p{XDigit}{2})*"))
                    .map(parts -> new Begun(
                            new State(parts.get(0)),
                            new Nonce(parts.get(1)),
                            new CodeVerifier(parts.get(2)),
                            URLDecoder.decode(parts.get(3), UTF_8)));
        }

        String cookie() {
            return String.join(".", state.getValue(), nonce.getValue(), verifier.getValue(), Links.encode(next));
        }
    }

    void start(Visit visit) {
        Oidc settings = settings(visit);
        String home = visit.backend().address().url();
        if (visit.query("moved").isEmpty()
                && !URI.create(home)
                        .getHost()
                        .equalsIgnoreCase(visit.http().req().getServerName())) {
            // The provider sends the browser back to that host, which must be the one that has the cookie.
            visit.redirect(Links.to(home + "/oidc/start", "moved", "yes", "next", visit.query("next")));
            return;
        }
        var begun = new Begun(new State(), new Nonce(), new CodeVerifier(), visit.query("next"));
        URI there = new AuthenticationRequest.Builder(
                        ResponseType.CODE,
                        new Scope("openid", "profile", "email"),
                        new ClientID(settings.clientId()),
                        callback(visit))
                .endpointURI(provider(settings).getAuthorizationEndpointURI())
                .state(begun.state())
                .nonce(begun.nonce())
                .codeChallenge(begun.verifier(), CodeChallengeMethod.S256)
                .build()
                .toURI();
        BrowserDoor.setCookie(visit, COOKIE, begun.cookie(), PATIENCE);
        visit.redirect(there.toString());
    }

    void finish(Visit visit) {
        Oidc settings = settings(visit);
        Begun begun = BrowserDoor.cookie(visit.http(), COOKIE)
                .flatMap(Begun::parse)
                .filter(found -> found.state().getValue().equals(visit.query("state")))
                .orElseThrow(() ->
                        Problem.forbidden("This login was not begun in this browser, or took too long. Log in again."));
        BrowserDoor.setCookie(visit, COOKIE, "", Duration.ZERO);
        if (visit.query("code").isBlank()) {
            throw Problem.forbidden("The provider did not log you in: %s %s"
                    .formatted(visit.query("error"), visit.query("error_description"))
                    .strip());
        }
        try {
            String user = userOf(claims(settings, exchange(visit, settings, begun), begun), settings);
            if (visit.backend()
                    .users()
                    .user(user)
                    .filter(login -> login.user().id() < FIRST_PERSON)
                    .isPresent()) {
                throw Problem.forbidden(
                        "%s is a system account, and logs in only by a link from muster login.".formatted(user));
            }
            LoginPages.admit(visit, user, begun.next());
        } catch (BadJOSEException | JOSEException e) {
            throw Problem.forbidden("The provider's proof of who you are is not valid: " + e.getMessage());
        } catch (GeneralException | IOException e) {
            throw unreachable(settings, e);
        }
    }

    private OIDCTokens exchange(Visit visit, Oidc settings, Begun begun) throws GeneralException, IOException {
        var client = new ClientID(settings.clientId());
        URI endpoint = provider(settings).getTokenEndpointURI();
        var grant = new AuthorizationCodeGrant(
                new AuthorizationCode(visit.query("code")), callback(visit), begun.verifier());
        TokenRequest.Builder request = settings.secretFile() == null
                ? new TokenRequest.Builder(endpoint, client, grant)
                : new TokenRequest.Builder(
                        endpoint,
                        new ClientSecretBasic(
                                client,
                                new Secret(Files.readString(Path.of(settings.secretFile()))
                                        .strip())),
                        grant);
        TokenResponse response =
                OIDCTokenResponseParser.parse(send(request.build().toHTTPRequest()));
        if (!(response instanceof OIDCTokenResponse granted)
                || granted.getOIDCTokens().getIDToken() == null) {
            throw new GeneralException(
                    response.indicatesSuccess()
                            ? "It sent no ID token"
                            : "It answered " + response.toErrorResponse().getErrorObject());
        }
        return granted.getOIDCTokens();
    }

    /** Some providers leave the profile out of the token, and give it only when asked. */
    private ClaimsSet claims(Oidc settings, OIDCTokens tokens, Begun begun)
            throws BadJOSEException, JOSEException, GeneralException, IOException {
        OIDCProviderMetadata provider = provider(settings);
        JWT token = tokens.getIDToken();
        JWSAlgorithm algorithm = token.getHeader().getAlgorithm() instanceof JWSAlgorithm named
                        && JWSAlgorithm.Family.SIGNATURE.contains(named)
                ? named
                : JWSAlgorithm.RS256;
        IDTokenClaimsSet claims = new IDTokenValidator(
                        provider.getIssuer(),
                        new ClientID(settings.clientId()),
                        algorithm,
                        provider.getJWKSetURI().toURL(),
                        new DefaultResourceRetriever(TIMEOUT_MILLIS, TIMEOUT_MILLIS))
                .validate(token, begun.nonce());
        if (claims.getClaim(settings.claim()) != null || provider.getUserInfoEndpointURI() == null) {
            return claims;
        }
        UserInfoResponse more = UserInfoResponse.parse(
                send(new UserInfoRequest(provider.getUserInfoEndpointURI(), tokens.getAccessToken()).toHTTPRequest()));
        return more.indicatesSuccess()
                        && more.toSuccessResponse().getUserInfo() != null
                        && more.toSuccessResponse().getUserInfo().getSubject().equals(claims.getSubject())
                ? more.toSuccessResponse().getUserInfo()
                : claims;
    }

    private static String userOf(ClaimsSet claims, Oidc settings) {
        String name = claims.getStringClaim(settings.claim());
        if (name == null) {
            throw Problem.forbidden(
                    "The provider sent no claim '%s'. An administrator can name another as portal.oidc.userClaim."
                            .formatted(settings.claim()));
        }
        if (settings.claim().equals("email") && "false".equals(String.valueOf(claims.getClaim("email_verified")))) {
            throw Problem.forbidden("The provider has not verified the address %s.".formatted(name));
        }
        if (settings.domain() == null) {
            return name;
        }
        int at = name.lastIndexOf('@');
        if (at < 0 || !name.substring(at + 1).equalsIgnoreCase(settings.domain())) {
            throw Problem.forbidden("%s is not of the domain %s.".formatted(name, settings.domain()));
        }
        return name.substring(0, at);
    }

    private OIDCProviderMetadata provider(Oidc settings) {
        return providers.get(settings.issuer(), issuer -> {
            try {
                return OIDCProviderMetadata.resolve(new Issuer(issuer), TIMEOUT_MILLIS, TIMEOUT_MILLIS);
            } catch (GeneralException | IOException e) {
                throw unreachable(settings, e);
            }
        });
    }

    private static HTTPResponse send(HTTPRequest request) throws IOException {
        request.setConnectTimeout(TIMEOUT_MILLIS);
        request.setReadTimeout(TIMEOUT_MILLIS);
        return request.send();
    }

    private static Problem unreachable(Oidc settings, Exception cause) {
        LOG.warn("A login through {} failed: {}", settings.issuer(), cause.toString());
        return new Problem(
                HttpStatus.BAD_GATEWAY,
                "The login through %s failed; the controller's log says why. A link from muster login still works."
                        .formatted(settings.issuer()));
    }

    private static Oidc settings(Visit visit) {
        return Optional.ofNullable(visit.backend().settings().oidc())
                .orElseThrow(() -> Problem.notFound("This cluster has no OpenID Connect provider. Run muster login."));
    }

    private static URI callback(Visit visit) {
        return URI.create(visit.backend().address().url() + "/oidc/callback");
    }
}
