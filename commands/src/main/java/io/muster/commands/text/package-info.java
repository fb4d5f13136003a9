/** How values are written and read on command lines, shared by all commands. */
@NullMarked
package io.muster.commands.text;

import org.jspecify.annotations.NullMarked;
