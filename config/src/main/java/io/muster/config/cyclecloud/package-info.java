/** Reads CycleCloud's cluster templates, and says the same in the keys of {@code cluster.yaml}. */
@NullMarked
package io.muster.config.cyclecloud;

import org.jspecify.annotations.NullMarked;
