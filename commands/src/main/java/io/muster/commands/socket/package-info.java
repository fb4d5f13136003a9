/** The Unix socket on which the C stub behind every command reaches the code that runs it. */
@NullMarked
package io.muster.commands.socket;

import org.jspecify.annotations.NullMarked;
