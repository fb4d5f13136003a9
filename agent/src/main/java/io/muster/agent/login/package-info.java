/** Gives a machine that Muster has made the cluster's users. */
@NullMarked
package io.muster.agent.login;

import org.jspecify.annotations.NullMarked;
