package io.muster.protocol;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemWriter;

/**
 * The cluster's own certificate authority, kept in a folder that only its owner can enter. What has been issued is
 * found again rather than made anew. One process at a time may issue.
 */
public final class CertificateAuthority {
    private static final String AUTHORITY = "authority";
    private static final String AUTHORITY_NAME = "Muster cluster authority";
    private static final Duration LIFETIME = Duration.ofDays(30 * 365);

    /** Certificates are backdated, since the hosts' clocks differ. */
    private static final Duration CLOCK_SKEW = Duration.ofDays(1);

    private final Path folder;

    private CertificateAuthority(Path folder) {
        this.folder = folder;
    }

    /** Opens the authority in the folder, making both if need be. */
    public static CertificateAuthority open(Path folder) throws IOException {
        Files.createDirectories(folder);
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
        var authority = new CertificateAuthority(folder);
        Credentials own = authority.filesOf(AUTHORITY);
        if (!Files.exists(own.certificate())) {
            KeyPair keys = newKeys();
            store(
                    own,
                    keys,
                    draft(AUTHORITY_NAME, keys.getPublic())
                            .addExtension(Extension.basicConstraints, true, new BasicConstraints(0))
                            .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign)),
                    keys.getPrivate());
        }
        return authority;
    }

    /** Good only for serving, under {@link Credentials#CONTROLLER_NAME}. */
    public Credentials controller() throws IOException {
        Credentials files = filesOf("controller");
        if (!Files.exists(files.certificate())) {
            KeyPair keys = newKeys();
            var name = new GeneralNames(new GeneralName(GeneralName.dNSName, Credentials.CONTROLLER_NAME));
            store(
                    files,
                    keys,
                    leaf(Credentials.CONTROLLER_NAME, keys.getPublic(), KeyPurposeId.id_kp_serverAuth)
                            .addExtension(Extension.subjectAlternativeName, false, name),
                    signingKey());
        }
        return files;
    }

    /** Good only for dialling, so that no node can pose as the controller. The subject is {@code CN=name}. */
    public Credentials node(String name) throws IOException {
        Credentials files = filesOf("node-" + name);
        if (!Files.exists(files.certificate())) {
            KeyPair keys = newKeys();
            store(files, keys, leaf(name, keys.getPublic(), KeyPurposeId.id_kp_clientAuth), signingKey());
        }
        return files;
    }

    private Credentials filesOf(String party) {
        return new Credentials(
                folder.resolve(AUTHORITY + ".crt"), folder.resolve(party + ".crt"), folder.resolve(party + ".key"));
    }

    private PrivateKey signingKey() throws IOException {
        Path file = filesOf(AUTHORITY).key();
        try (var parser = new PEMParser(Files.newBufferedReader(file))) {
            if (parser.readObject() instanceof PrivateKeyInfo key) {
                return new JcaPEMKeyConverter().getPrivateKey(key);
            }
        }
        throw new IOException("%s holds no key. Remove %s to have all keys made anew.".formatted(file, folder));
    }

    private static KeyPair newKeys() {
        try {
            var generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(new ECGenParameterSpec("secp256r1"));
            return generator.generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has this curve", e);
        }
    }

    private static X509v3CertificateBuilder leaf(String subject, PublicKey key, KeyPurposeId purpose)
            throws IOException {
        return draft(subject, key)
                .addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
                .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature))
                .addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(purpose));
    }

    private static X509v3CertificateBuilder draft(String subject, PublicKey key) {
        Instant now = Instant.now();
        return new JcaX509v3CertificateBuilder(
                commonName(AUTHORITY_NAME),
                new BigInteger(127, new SecureRandom()),
                Date.from(now.minus(CLOCK_SKEW)),
                Date.from(now.plus(LIFETIME)),
                commonName(subject),
                key);
    }

    private static X500Name commonName(String name) {
        return new X500NameBuilder().addRDN(BCStyle.CN, name).build();
    }

    /** The certificate is written last, so that one which exists has its key. */
    private static void store(Credentials files, KeyPair keys, X509v3CertificateBuilder draft, PrivateKey signer)
            throws IOException {
        try {
            byte[] certificate = draft.build(new JcaContentSignerBuilder("SHA256withECDSA").build(signer))
                    .getEncoded();
            write(files.key(), new PemObject("PRIVATE KEY", keys.getPrivate().getEncoded()));
            write(files.certificate(), new PemObject("CERTIFICATE", certificate));
        } catch (OperatorCreationException e) {
            throw new IOException("The authority's key cannot sign " + files.certificate(), e);
        }
    }

    /** A temporary file is born readable by its owner alone. */
    private static void write(Path file, PemObject content) throws IOException {
        Path draft = Files.createTempFile(file.getParent(), null, null);
        try (var writer =
                new PemWriter(Files.newBufferedWriter(draft, StandardOpenOption.SYNC, StandardOpenOption.WRITE))) {
            writer.writeObject(content);
        }
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }
}
