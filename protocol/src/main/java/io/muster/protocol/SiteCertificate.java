package io.muster.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;

/** A certificate for browsers and its key, as PEM files. Both are read at each handshake, so a renewal needs no restart. */
public record SiteCertificate(Path certificate, Path key) {
    private static final int DNS_NAME = 2;

    /** Throws, with the cause, unless both files can be read and belong together. */
    public void check() throws IOException {
        PrivateKey own = privateKey();
        try {
            var signature = Signature.getInstance(
                    switch (own.getAlgorithm()) {
                        case "RSA" -> "SHA256withRSA";
                        case "EC" -> "SHA256withECDSA";
                        default -> own.getAlgorithm();
                    });
            signature.initSign(own);
            byte[] signed = signature.sign();
            signature.initVerify(Pem.certificates(certificate).getFirst().getPublicKey());
            if (!signature.verify(signed)) {
                throw new GeneralSecurityException();
            }
        } catch (GeneralSecurityException e) {
            throw new IOException("%s is not the key of the first certificate in %s".formatted(key, certificate), e);
        }
    }

    /** The host names that it is for. */
    public List<String> names() throws IOException {
        try {
            return Stream.ofNullable(Pem.certificates(certificate).getFirst().getSubjectAlternativeNames())
                    .flatMap(Collection::stream)
                    .filter(name -> name.getFirst().equals(DNS_NAME))
                    .map(name -> name.get(1).toString().toLowerCase(Locale.ROOT))
                    .toList();
        } catch (GeneralSecurityException e) {
            throw new IOException("The names in %s cannot be read".formatted(certificate), e);
        }
    }

    /** Serves whichever is current at each handshake. */
    public static SSLContext tls(Supplier<SiteCertificate> current) {
        try {
            SSLContext tls = SSLContext.getInstance("TLS");
            tls.init(
                    new KeyManager[] {
                        new RenewableKey(
                                () -> current.get().certificate(),
                                () -> current.get().currentKey())
                    },
                    new TrustManager[0],
                    null);
            return tls;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has TLS", e);
        }
    }

    private PrivateKey currentKey() {
        try {
            return privateKey();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private PrivateKey privateKey() throws IOException {
        try (var blocks = new PEMParser(Files.newBufferedReader(key, ISO_8859_1))) {
            for (Object block = blocks.readObject(); block != null; block = blocks.readObject()) {
                if ((block instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : block)
                        instanceof PrivateKeyInfo info) {
                    return new JcaPEMKeyConverter()
                            .setAlgorithmMapping(X9ObjectIdentifiers.id_ecPublicKey, "EC")
                            .getPrivateKey(info);
                }
            }
        }
        throw new IOException(key + " holds no key in PEM form, or one that needs a passphrase");
    }
}
