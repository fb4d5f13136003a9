package io.muster.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CertificateAuthorityTest {
    private static final String SERVER_AUTH = "1.3.6.1.5.5.7.3.1";
    private static final String CLIENT_AUTH = "1.3.6.1.5.5.7.3.2";
    private static final int DNS_NAME = 2;

    @TempDir
    Path folder;

    @Test
    void theControllerMayOnlyServeUnderItsName() throws Exception {
        Credentials controller = CertificateAuthority.open(folder).controller();
        X509Certificate certificate = read(controller.certificate());

        certificate.verify(read(controller.authority()).getPublicKey());
        assertThat(certificate.getExtendedKeyUsage()).containsExactly(SERVER_AUTH);
        assertThat(certificate.getSubjectAlternativeNames())
                .containsExactly(List.of(DNS_NAME, Credentials.CONTROLLER_NAME));
    }

    @Test
    void aNodeMayOnlyDialEvenIfItIsNamedLikeTheController() throws Exception {
        var authority = CertificateAuthority.open(folder);
        authority.controller();
        X509Certificate certificate = read(authority.node("controller").certificate());

        assertThat(certificate.getSubjectX500Principal().getName()).isEqualTo("CN=controller");
        assertThat(certificate.getExtendedKeyUsage()).containsExactly(CLIENT_AUTH);
        assertThat(certificate.getBasicConstraints()).isNegative();
    }

    @Test
    void aReopenedAuthorityKeepsWhatItIssuedAndSignsWithTheSameKey() throws Exception {
        Credentials first = CertificateAuthority.open(folder).node("cpu1");
        X509Certificate issued = read(first.certificate());
        X509Certificate root = read(first.authority());

        var reopened = CertificateAuthority.open(folder);

        assertThat(read(reopened.node("cpu1").certificate())).isEqualTo(issued);
        read(reopened.node("cpu2").certificate()).verify(root.getPublicKey());
    }

    @Test
    void keysAreReadableByTheirOwnerAlone() throws IOException {
        Credentials node = CertificateAuthority.open(folder.resolve("keys")).node("cpu1");

        assertThat(Stream.of(node.key().getParent(), node.key(), node.key().resolveSibling("authority.key")))
                .map(CertificateAuthorityTest::mode)
                .containsExactly("rwx------", "rw-------", "rw-------");
    }

    private static String mode(Path file) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
    }

    private static X509Certificate read(Path file) throws IOException, GeneralSecurityException {
        try (InputStream pem = Files.newInputStream(file)) {
            return (X509Certificate) CertificateFactory.getInstance("X.509").generateCertificate(pem);
        }
    }
}
