package io.muster.protocol;

import io.muster.core.host.Joining;
import io.muster.core.host.Role;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Date;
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
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;

/**
 * The cluster's own certificate authority, kept in a folder that only its owner can enter. A certificate says who its
 * holder is, by one DNS name; what the holder may do is the controller's to say.
 */
public final class CertificateAuthority {

    private static final String OWN_NAME = "Muster cluster authority";
    private static final Duration OWN_LIFETIME = Duration.ofDays(30 * 365);

    private final Path folder;
    private final Credentials own;
    private final Duration lifetime;

    private CertificateAuthority(Path folder, Credentials own, Duration lifetime) {
        this.folder = folder;
        this.own = own;
        this.lifetime = lifetime;
    }

    /** Opens the authority in the folder, making both if need be. One process at a time may do that. */
    public static CertificateAuthority open(Path folder) throws IOException {
        var authority = new CertificateAuthority(
                folder, Credentials.in(folder, "authority"), Joining.DEFAULT.certificateLifetime());
        if (!Files.exists(authority.own.certificate())) {
            authority.certifyItself();
        }
        return authority;
    }

    /** The same authority, issuing certificates that last so long. */
    public CertificateAuthority lasting(Duration length) {
        return new CertificateAuthority(folder, own, length);
    }

    /** The controller's credentials, renewed if that is due. They are good only for serving. */
    public Credentials controller() throws IOException {
        return keep("controller", Credentials.CONTROLLER_NAME, KeyPurposeId.id_kp_serverAuth);
    }

    /** Those of the agent on the controller's host, likewise. An agent dials, and serves its peers. */
    public Credentials localAgent() throws IOException {
        return keep(
                "local-agent",
                Credentials.LOCAL_AGENT_NAME,
                KeyPurposeId.id_kp_clientAuth,
                KeyPurposeId.id_kp_serverAuth);
    }

    /** A certificate for a joined host, as PEM. A login host has no peers to serve. */
    public String certify(HostKey key, Role role) throws IOException {
        return role != Role.NODE
                ? issue(key.certificateName(), key.decode(), KeyPurposeId.id_kp_clientAuth)
                : issue(
                        key.certificateName(),
                        key.decode(),
                        KeyPurposeId.id_kp_clientAuth,
                        KeyPurposeId.id_kp_serverAuth);
    }

    /**
     * Writes a certificate for serving under these host names and addresses. It names no party of the cluster, so no
     * agent takes it for one.
     */
    public void certifyForBrowsers(Credentials files, Collection<String> hosts) throws IOException {
        GeneralName[] names = hosts.stream()
                .map(host -> host.replaceAll("[\\[\\]]", ""))
                .map(host ->
                        new GeneralName(IPAddress.isValid(host) ? GeneralName.iPAddress : GeneralName.dNSName, host))
                .toArray(GeneralName[]::new);
        Pem.write(
                files.certificate(),
                issue(
                        "Muster portal",
                        new GeneralNames(names),
                        files.hostKey().decode(),
                        KeyPurposeId.id_kp_serverAuth));
    }

    /** The fingerprint by which a joining host knows this authority. */
    public String pin() throws IOException {
        return own.hostKey().fingerprint();
    }

    private Credentials keep(String party, String name, KeyPurposeId... purposes) throws IOException {
        Credentials files = Credentials.in(folder, party);
        if (!Files.exists(files.certificate())
                || !Instant.now().isBefore(files.renewalDue())
                || files.lifetime().compareTo(lifetime) > 0) {
            Pem.write(files.certificate(), issue(name, files.hostKey().decode(), purposes));
        }
        return files;
    }

    /** The authority's own certificate follows the new one, for a joining host to compare with its token. */
    private String issue(String name, PublicKey key, KeyPurposeId... purposes) throws IOException {
        return issue(name, new GeneralNames(new GeneralName(GeneralName.dNSName, name)), key, purposes);
    }

    private String issue(String name, GeneralNames names, PublicKey key, KeyPurposeId... purposes) throws IOException {
        return sign(draft(name, key, lifetime)
                        .addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
                        .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature))
                        .addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(purposes))
                        .addExtension(Extension.subjectAlternativeName, false, names))
                + Files.readString(own.certificate());
    }

    private void certifyItself() throws IOException {
        Pem.write(
                own.certificate(),
                sign(draft(OWN_NAME, own.hostKey().decode(), OWN_LIFETIME)
                        .addExtension(Extension.basicConstraints, true, new BasicConstraints(0))
                        .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign))));
    }

    private String sign(X509v3CertificateBuilder draft) throws IOException {
        try {
            return Pem.ofCertificate(
                    draft.build(new JcaContentSignerBuilder("SHA256withECDSA").build(Pem.key(own.key())))
                            .getEncoded());
        } catch (OperatorCreationException e) {
            throw new IOException("The key in %s cannot sign".formatted(own.key()), e);
        }
    }

    private static X509v3CertificateBuilder draft(String subject, PublicKey key, Duration length) {
        Instant now = Instant.now();
        return new JcaX509v3CertificateBuilder(
                commonName(OWN_NAME),
                new BigInteger(127, new SecureRandom()),
                Date.from(now.minus(Credentials.CLOCK_SKEW)),
                Date.from(now.plus(length)),
                commonName(subject),
                key);
    }

    private static X500Name commonName(String name) {
        return new X500NameBuilder().addRDN(BCStyle.CN, name).build();
    }
}
