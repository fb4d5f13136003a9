/**
 * Imports AWS ParallelCluster's YAML. {@code Schema} says what a file may hold and {@code Reading} checks it; the
 * sections' classes then take the settings that they carry over, and whatever none took is reported.
 */
@NullMarked
package io.muster.config.parallelcluster;

import org.jspecify.annotations.NullMarked;
