/** The overview, and use by account. */
@NullMarked
package io.muster.portal.load;

import org.jspecify.annotations.NullMarked;
