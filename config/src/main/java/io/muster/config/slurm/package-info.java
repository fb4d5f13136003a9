/** Reads {@code slurm.conf} and the files beside it, and says the same in the keys of {@code cluster.yaml}. */
@NullMarked
package io.muster.config.slurm;

import org.jspecify.annotations.NullMarked;
