/** {@code sacct}: the record of every job and its steps, with what they used. */
@NullMarked
package io.muster.commands.sacct;

import org.jspecify.annotations.NullMarked;
