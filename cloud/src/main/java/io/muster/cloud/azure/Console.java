package io.muster.cloud.azure;

import com.azure.core.http.HttpClient;
import com.azure.core.http.HttpMethod;
import com.azure.core.http.HttpRequest;
import io.muster.cloud.CloudException;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/** A VM's serial console. */
final class Console {
    private Console() {}

    /** {@code diagnostics} asks Azure where it is. A failure takes the place of the text. */
    static String read(Supplier<JsonNode> diagnostics, HttpClient http) {
        try {
            String log = diagnostics.get().path("serialConsoleLogBlobUri").asString("");
            return log.isEmpty()
                    ? ""
                    : Reply.to(new HttpRequest(HttpMethod.GET, log), http)
                            .accepted()
                            .text();
        } catch (CloudException e) {
            return "The console could not be read. " + e.failure().words();
        }
    }
}
