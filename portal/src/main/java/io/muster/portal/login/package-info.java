/** Logging in and out: one-time links, OpenID Connect and a user's own sessions. */
@NullMarked
package io.muster.portal.login;

import org.jspecify.annotations.NullMarked;
