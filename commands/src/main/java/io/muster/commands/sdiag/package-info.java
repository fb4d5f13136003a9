/** The {@code sdiag} command. */
@NullMarked
package io.muster.commands.sdiag;

import org.jspecify.annotations.NullMarked;
