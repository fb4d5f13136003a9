/** What every command stands on: who called it and how, and the caller's streams and files. */
@NullMarked
package io.muster.commands.shell;

import org.jspecify.annotations.NullMarked;
