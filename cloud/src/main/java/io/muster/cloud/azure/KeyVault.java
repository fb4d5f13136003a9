package io.muster.cloud.azure;

import com.azure.core.http.HttpMethod;
import com.azure.core.http.HttpRequest;
import io.muster.core.cloud.AzureVenue.Endpoints;
import java.net.URI;
import java.time.InstantSource;
import java.util.Map;

/** Reads a secret from Key Vault. */
public final class KeyVault {
    private KeyVault() {}

    /** A token is good for all vaults of one cloud, whose domain is what follows the vault's own name. */
    public static String read(String url, Map<String, String> environment) {
        Session session = Session.open(Endpoints.PUBLIC.or(environment), environment, InstantSource.system());
        String audience = "https://" + URI.create(url).getHost().replaceFirst("^[^.]+\\.", "");
        return session.tokensFor(audience)
                .send(new HttpRequest(HttpMethod.GET, url + "?api-version=7.4"))
                .accepted()
                .json()
                .path("value")
                .asString("");
    }
}
