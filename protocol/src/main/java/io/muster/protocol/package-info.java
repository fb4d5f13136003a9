/** What travels between controller and agents, how it and stored data are encoded, and the certificates that secure it. */
@NullMarked
package io.muster.protocol;

import org.jspecify.annotations.NullMarked;
