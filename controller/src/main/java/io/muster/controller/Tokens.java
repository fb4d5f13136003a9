package io.muster.controller;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.crypto.MACVerifier;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import io.muster.controller.store.Store;
import io.muster.core.api.ErrorCode;
import io.muster.core.api.Refusal;
import io.muster.core.api.Reply;
import io.muster.core.api.Request;
import io.muster.core.state.ClusterState;
import io.muster.core.user.Bearer;
import io.muster.core.user.Caller;
import io.muster.core.user.Identity;
import java.text.ParseException;
import java.time.Instant;
import java.util.Date;
import java.util.Optional;

/** Signs and checks the JSON Web Tokens of {@code scontrol token}. The key never leaves the controller's store. */
final class Tokens {
    /** Slurm's claim for the user's name. */
    private static final String NAME = "sun";

    private static final String ID = "uid";
    private static final String ORDINARY = "ordinary";

    private final byte[] key;

    Tokens(Store store) {
        key = store.secret("rest tokens").toArray();
    }

    Reply issue(ClusterState state, Caller caller, Request.IssueToken request, Instant now) {
        Identity user = request.user();
        if (!user.equals(caller.user()) && !state.site().administeredBy(caller)) {
            return new Reply.Refused(new Refusal(
                    ErrorCode.ACCESS_DENIED,
                    "Only root and the cluster's owner may make a token for another user.",
                    "Leave out username=."));
        }
        Instant expires = now.plus(request.lifespan());
        var token = new SignedJWT(
                new JWSHeader.Builder(JWSAlgorithm.HS256)
                        .type(JOSEObjectType.JWT)
                        .build(),
                new JWTClaimsSet.Builder()
                        .claim(NAME, user.name())
                        .claim(ID, user.id())
                        .claim(ORDINARY, caller.ordinary())
                        .issueTime(Date.from(now))
                        .expirationTime(Date.from(expires))
                        .build());
        try {
            token.sign(new MACSigner(key));
        } catch (JOSEException e) {
            throw new IllegalStateException("every JDK has HMAC with SHA-256", e);
        }
        return new Reply.Token(token.serialize());
    }

    /** Nothing unless it is genuine and has not expired. */
    Optional<Bearer> bearerOf(String text, Instant now) {
        try {
            SignedJWT token = SignedJWT.parse(text);
            if (!token.verify(new MACVerifier(key))) {
                return Optional.empty();
            }
            JWTClaimsSet claims = token.getJWTClaimsSet();
            var user = new Identity(claims.getLongClaim(ID), claims.getStringClaim(NAME));
            return Optional.of(new Bearer(user, claims.getBooleanClaim(ORDINARY)))
                    .filter(_ -> now.isBefore(claims.getExpirationTime().toInstant()));
        } catch (ParseException | JOSEException _) {
            return Optional.empty();
        }
    }
}
