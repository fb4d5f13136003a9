package io.muster.core.login;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;

/**
 * An LDAP or Active Directory service, which machines ask through sssd. Text that is empty is not set.
 *
 * @param base a distinguished name
 * @param schema sssd's {@code ldap_schema}
 * @param passwordSecret an ARN of Secrets Manager, or the URL of a Key Vault secret
 * @param passwordFile on the controller's machine
 * @param caFile on every machine
 * @param verify sssd's {@code ldap_tls_reqcert}
 * @param filter who may log in
 * @param generateSshKeys whether a user gets a key for the cluster's own machines at the first login
 * @param sssd further settings of the domain, which replace Muster's
 */
@RecordBuilder
public record Directory(
        List<String> uris,
        String base,
        String schema,
        String bindUser,
        String passwordSecret,
        String passwordFile,
        String caFile,
        String verify,
        String filter,
        boolean generateSshKeys,
        Map<String, String> sssd) {
    public static Directory at(List<String> uris, String base) {
        return new Directory(uris, base, "ad", "", "", "", "", "hard", "", true, Map.of());
    }
}
