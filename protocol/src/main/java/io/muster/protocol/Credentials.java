package io.muster.protocol;

import io.grpc.ChannelCredentials;
import io.grpc.ServerCredentials;
import io.grpc.TlsChannelCredentials;
import io.grpc.TlsServerCredentials;
import io.muster.core.value.Bytes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;

/**
 * One party's PEM files for mutual TLS. The certificate may be replaced at any time by one for the same key.
 *
 * @param authority the certificate of the cluster's authority, the only one trusted
 */
public record Credentials(Path authority, Path certificate, Path key) {
    /** The name in the controller's certificate, which agents expect whatever address they dial. */
    public static final String CONTROLLER_NAME = "controller.muster";

    /** The name in the certificate of the agent on the controller's host. */
    public static final String LOCAL_AGENT_NAME = "agent.controller.muster";

    /** Certificates are backdated by this much, since the hosts' clocks differ. */
    static final Duration CLOCK_SKEW = Duration.ofDays(1);

    /** A party's files in a folder that only its owner can enter, which is made if need be. */
    public static Credentials in(Path folder, String party) throws IOException {
        Files.setPosixFilePermissions(Files.createDirectories(folder), PosixFilePermissions.fromString("rwx------"));
        return new Credentials(
                folder.resolve("authority.crt"), folder.resolve(party + ".crt"), folder.resolve(party + ".key"));
    }

    public ServerCredentials forServer() throws IOException {
        return TlsServerCredentials.newBuilder()
                .keyManager(new RenewableKey(certificate, key))
                .trustManager(authority.toFile())
                .clientAuth(TlsServerCredentials.ClientAuth.REQUIRE)
                .build();
    }

    /** For serving those who have no certificate. */
    public ServerCredentials forOpenServer() throws IOException {
        return TlsServerCredentials.newBuilder()
                .keyManager(new RenewableKey(certificate, key))
                .build();
    }

    /** The same as {@link #forOpenServer}, for the JDK's own server. */
    public SSLContext forHttps() throws IOException {
        try {
            SSLContext tls = SSLContext.getInstance("TLS");
            tls.init(new KeyManager[] {new RenewableKey(certificate, key)}, new TrustManager[0], null);
            return tls;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has TLS", e);
        }
    }

    public ChannelCredentials forClient() throws IOException {
        return TlsChannelCredentials.newBuilder()
                .keyManager(new RenewableKey(certificate, key))
                .trustManager(authority.toFile())
                .build();
    }

    /** Half way through the certificate's life, which leaves the other half for an absent controller to return. */
    public Instant renewalDue() throws IOException {
        Duration life = lifetime();
        return own().getNotAfter().toInstant().minus(life.dividedBy(2));
    }

    public Instant end() throws IOException {
        return own().getNotAfter().toInstant();
    }

    Duration lifetime() throws IOException {
        X509Certificate own = own();
        return Duration.between(
                        own.getNotBefore().toInstant(), own.getNotAfter().toInstant())
                .minus(CLOCK_SKEW);
    }

    /** The public key. The first call makes the pair, which is on disk before anyone is told of it. */
    public HostKey hostKey() throws IOException {
        if (Files.exists(certificate)) {
            return new HostKey(Bytes.of(own().getPublicKey().getEncoded()));
        }
        if (!Files.exists(publicKey())) {
            makeKeys();
        }
        return new HostKey(Bytes.of(Pem.content(publicKey())));
    }

    /** Gives up this identity for good. The private key is replaced along with the next public one. */
    public void discard() throws IOException {
        Files.deleteIfExists(publicKey());
        Files.deleteIfExists(certificate);
    }

    private Path publicKey() {
        return key.resolveSibling(key.getFileName() + ".pub");
    }

    private void makeKeys() throws IOException {
        try {
            var generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(new ECGenParameterSpec("secp256r1"));
            KeyPair keys = generator.generateKeyPair();
            Pem.write(key, Pem.of(keys.getPrivate()));
            Pem.write(publicKey(), Pem.of(keys.getPublic()));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has this curve", e);
        }
    }

    private X509Certificate own() throws IOException {
        return Pem.certificates(certificate).getFirst();
    }
}
