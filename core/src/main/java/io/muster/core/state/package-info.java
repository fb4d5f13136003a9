/** The whole cluster as one immutable value, with the indexes that keep every operation independent of the queue's length. */
@NullMarked
package io.muster.core.state;

import org.jspecify.annotations.NullMarked;
