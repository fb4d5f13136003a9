package io.muster.protocol;

import io.grpc.ChannelCredentials;
import io.grpc.ServerCredentials;
import io.grpc.TlsChannelCredentials;
import io.grpc.TlsServerCredentials;
import java.io.IOException;
import java.nio.file.Path;

/**
 * One party's PEM files for mutual TLS.
 *
 * @param authority the certificate of the cluster's authority, the only one trusted
 */
public record Credentials(Path authority, Path certificate, Path key) {
    /** The name in the controller's certificate, which agents expect whatever address they dial. */
    public static final String CONTROLLER_NAME = "controller.muster";

    public ServerCredentials forServer() throws IOException {
        return TlsServerCredentials.newBuilder()
                .keyManager(certificate.toFile(), key.toFile())
                .trustManager(authority.toFile())
                .clientAuth(TlsServerCredentials.ClientAuth.REQUIRE)
                .build();
    }

    public ChannelCredentials forClient() throws IOException {
        return TlsChannelCredentials.newBuilder()
                .keyManager(certificate.toFile(), key.toFile())
                .trustManager(authority.toFile())
                .build();
    }
}
