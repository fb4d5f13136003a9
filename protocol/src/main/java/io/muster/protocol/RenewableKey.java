package io.muster.protocol;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.nio.file.Path;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;

/**
 * Shows whichever certificate is in the file at the time of each handshake. A renewal keeps the key, so it needs no
 * restart, and connections that are open stay so.
 */
final class RenewableKey extends X509ExtendedKeyManager {
    private static final String ALIAS = "own";

    private final Supplier<Path> certificate;
    private final Supplier<PrivateKey> key;

    RenewableKey(Path certificate, Path key) throws IOException {
        PrivateKey fixed = Pem.key(key);
        this(() -> certificate, () -> fixed);
    }

    RenewableKey(Supplier<Path> certificate, Supplier<PrivateKey> key) {
        this.certificate = certificate;
        this.key = key;
    }

    @Override
    public X509Certificate[] getCertificateChain(String alias) {
        try {
            return Pem.certificates(certificate.get()).toArray(X509Certificate[]::new);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public PrivateKey getPrivateKey(String alias) {
        return key.get();
    }

    @Override
    public String[] getClientAliases(String keyType, Principal[] issuers) {
        return new String[] {ALIAS};
    }

    @Override
    public String[] getServerAliases(String keyType, Principal[] issuers) {
        return new String[] {ALIAS};
    }

    @Override
    public String chooseClientAlias(String[] keyTypes, Principal[] issuers, Socket socket) {
        return ALIAS;
    }

    @Override
    public String chooseServerAlias(String keyType, Principal[] issuers, Socket socket) {
        return ALIAS;
    }

    @Override
    public String chooseEngineClientAlias(String[] keyTypes, Principal[] issuers, SSLEngine engine) {
        return ALIAS;
    }

    @Override
    public String chooseEngineServerAlias(String keyType, Principal[] issuers, SSLEngine engine) {
        return ALIAS;
    }
}
