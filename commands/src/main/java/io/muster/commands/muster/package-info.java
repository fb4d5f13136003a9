/** Muster's own commands that talk to a running cluster. */
@NullMarked
package io.muster.commands.muster;

import org.jspecify.annotations.NullMarked;
