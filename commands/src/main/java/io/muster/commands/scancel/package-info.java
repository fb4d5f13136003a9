/** scancel: ends jobs or signals them. */
@NullMarked
package io.muster.commands.scancel;

import org.jspecify.annotations.NullMarked;
