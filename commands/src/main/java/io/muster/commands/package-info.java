/** The commands that users type, by name. */
@NullMarked
package io.muster.commands;

import org.jspecify.annotations.NullMarked;
