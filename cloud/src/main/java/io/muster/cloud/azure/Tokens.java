package io.muster.cloud.azure;

import com.azure.core.credential.AccessToken;
import com.azure.core.credential.TokenCredential;
import com.azure.core.credential.TokenRequestContext;
import com.azure.core.exception.ClientAuthenticationException;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpRequest;
import com.azure.core.util.Configuration;
import com.azure.core.util.ConfigurationBuilder;
import com.azure.core.util.ConfigurationSource;
import com.azure.identity.DefaultAzureCredentialBuilder;
import com.microsoft.aad.msal4j.MsalServiceException;
import io.muster.cloud.CloudException;
import io.muster.core.cloud.AzureVenue.Endpoints;
import io.muster.core.cloud.Failure;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Access tokens from Azure's standard chain of credentials, which is held to the venue's endpoints. */
final class Tokens {
    private static final Duration RENEW_BEFORE = Duration.ofMinutes(4);

    private final Endpoints endpoints;
    private final Session session;
    private final String audience;
    private @Nullable TokenCredential chain;
    private @Nullable AccessToken token;

    /** {@code audience} is the base URL of the service that the tokens are for. */
    Tokens(Session session, String audience) {
        this.session = session;
        this.audience = audience;
        endpoints = session.endpoints();
    }

    /** What Azure's library sees in place of this process's environment. */
    static Configuration settings(Endpoints endpoints, Map<String, String> environment) {
        var variables = new HashMap<>(environment);
        variables.put("AZURE_POD_IDENTITY_AUTHORITY_HOST", endpoints.metadata());
        if (endpoints.login().startsWith("https:")) {
            variables.put(Configuration.PROPERTY_AZURE_AUTHORITY_HOST, endpoints.login());
        }
        ConfigurationSource none = _ -> Map.of();
        // Without this property the library ignores HTTPS_PROXY.
        ConfigurationSource properties = _ -> Map.of("java.net.useSystemProxies", "true");
        return new ConfigurationBuilder(none, properties, _ -> variables).build();
    }

    /** Renews the token once if Azure refuses it. */
    Reply send(HttpRequest request) {
        String first = current();
        Reply reply = send(request, first);
        if (reply.status() != 401) {
            return reply;
        }
        reject(first);
        return send(request, current());
    }

    private Reply send(HttpRequest request, String bearer) {
        return Reply.to(request.setHeader(HttpHeaderName.AUTHORIZATION, "Bearer " + bearer), session.http());
    }

    private synchronized String current() {
        if (token == null
                || token.getExpiresAt()
                        .toInstant()
                        .minus(RENEW_BEFORE)
                        .isBefore(session.clock().instant())) {
            token = fetch();
        }
        return token.getToken();
    }

    /** The chain goes too, or it would hand out the same token again. */
    private synchronized void reject(String refused) {
        if (token != null && token.getToken().equals(refused)) {
            token = null;
            chain = null;
        }
    }

    private AccessToken fetch() {
        try {
            if (chain == null) {
                chain = new DefaultAzureCredentialBuilder()
                        .configuration(session.settings())
                        .disableInstanceDiscovery()
                        .httpClient(request -> session.http().send(aimed(request)))
                        .build();
            }
            return chain.getTokenSync(new TokenRequestContext().addScopes(audience + "/.default"));
        } catch (ClientAuthenticationException | IllegalArgumentException e) {
            boolean passing = Stream.<Throwable>iterate(e, cause -> cause != null, Throwable::getCause)
                    .anyMatch(Tokens::passes);
            throw new CloudException(
                    passing ? Failure.Kind.TRANSIENT : Failure.Kind.FATAL,
                    "",
                    "Signing in to Azure failed. Run az login, give this machine a managed identity, or set AZURE_TENANT_ID, AZURE_CLIENT_ID and AZURE_CLIENT_SECRET before you start Muster. "
                            + String.valueOf(e.getMessage()).replaceAll("\\s+", " "));
        }
    }

    private static boolean passes(Throwable cause) {
        return cause instanceof IOException
                || (cause instanceof MsalServiceException refusal
                        && refusal.statusCode() != null
                        && Errors.passes(refusal.statusCode()));
    }

    /** The library has these two addresses built in, and takes no other from a setting. */
    private HttpRequest aimed(HttpRequest request) {
        String url = request.getUrl().toString();
        return request.copy()
                .setUrl(moved(
                        moved(url, Endpoints.PUBLIC.login(), endpoints.login()),
                        Endpoints.PUBLIC.metadata(),
                        endpoints.metadata()));
    }

    private static String moved(String url, String from, String to) {
        return url.startsWith(from + "/") ? to + url.substring(from.length()) : url;
    }
}
