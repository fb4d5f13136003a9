package io.muster.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.core.api.PortalSettings;
import io.muster.core.node.NodeSpec;
import io.muster.core.value.MemorySize;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PortalReaderTest {
    @Test
    void everyKeyIsRead() {
        assertThat(read("""
                {listen: all, url: "https://HPC.example.org/", certificate: /c, key: /k, sessionLifetime: 8h,
                  requestsPerMinute: 100, viewers: [first.last, "@guests"], templates: /t,
                  oidc: {issuer: "https://id.example.org/x", clientId: m, clientSecretFile: /s, userClaim: email, domain: d}}"""))
                .isEqualTo(PortalSettings.DEFAULT
                        .with()
                        .listen("0.0.0.0")
                        .url("https://hpc.example.org")
                        .certificate("/c")
                        .key("/k")
                        .sessionLifetime(Duration.ofHours(8))
                        .requestsPerMinute(100)
                        .viewers(List.of("first.last", "@guests"))
                        .templates("/t")
                        .oidc(new PortalSettings.Oidc("https://id.example.org/x", "m", "/s", "email", "d"))
                        .build());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {listen: all, certificate: /c}                         | Its key is missing
            {certificate: /c, key: /k}                             | On loopback the portal is plain HTTP
            {url: "https://example.org/hpc"}                       | without a path
            {url: "http://example.org"}                            | unencrypted
            {oidc: {issuer: "http://id.example.org", clientId: m}} | unencrypted
            {oidc: {issuer: "https://id.example.org"}}             | no 'clientId'
            {viewer: bob}                                          | Did you mean 'viewers'
            """)
    void aMistakeIsNamed(String section, String complaint) {
        assertThatThrownBy(() -> read(section))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(complaint);
    }

    private static PortalSettings read(String section) {
        return ClusterFile.parse(
                        "cluster.yaml",
                        ("portal: " + section).getBytes(UTF_8),
                        new Machine(NodeSpec.of("here", 1, new MemorySize(1000))))
                .settings()
                .portal();
    }
}
