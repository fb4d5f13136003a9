/** Small values that users type, each parsed once at the edge: sizes, time limits, index sets, host lists. */
@NullMarked
package io.muster.core.value;

import org.jspecify.annotations.NullMarked;
