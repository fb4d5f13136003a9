/** Turns other products' files into {@code cluster.yaml}: what all formats share. Each format has a package beside this. */
@NullMarked
package io.muster.config.importing;

import org.jspecify.annotations.NullMarked;
