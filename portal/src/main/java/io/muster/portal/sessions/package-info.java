/** Interactive sessions: their pages, and the way from a browser to their sockets. */
@NullMarked
package io.muster.portal.sessions;

import org.jspecify.annotations.NullMarked;
