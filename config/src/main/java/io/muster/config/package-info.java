/** Reads {@code cluster.yaml} into a layout, and says what is wrong with it and where. */
@NullMarked
package io.muster.config;

import org.jspecify.annotations.NullMarked;
