/** Keeping a cluster in order: what it keeps, how its nodes are rebooted, and how it is examined. */
@NullMarked
package io.muster.core.upkeep;

import org.jspecify.annotations.NullMarked;
