/** The {@code muster} program: wires the modules into daemons, and starts and stops them. */
@NullMarked
package io.muster.app;

import org.jspecify.annotations.NullMarked;
