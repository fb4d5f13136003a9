package io.muster.cloud.azure;

import com.azure.core.http.HttpClient;
import com.azure.core.http.jdk.httpclient.JdkHttpClientBuilder;
import com.azure.core.util.Configuration;
import io.muster.core.cloud.AzureVenue.Endpoints;
import java.time.InstantSource;
import java.util.Map;

/** A transport to Azure, and what its chain of credentials may see. Opening one calls nothing. */
record Session(Endpoints endpoints, Configuration settings, HttpClient http, InstantSource clock) {
    static Session open(Endpoints endpoints, Map<String, String> environment, InstantSource clock) {
        Configuration settings = Tokens.settings(endpoints, environment);
        return new Session(
                endpoints,
                settings,
                new JdkHttpClientBuilder().configuration(settings).build(),
                clock);
    }

    Tokens tokensFor(String audience) {
        return new Tokens(this, audience);
    }
}
