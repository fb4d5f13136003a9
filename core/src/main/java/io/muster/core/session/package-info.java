/** The applications of interactive sessions. */
@NullMarked
package io.muster.core.session;

import org.jspecify.annotations.NullMarked;
