/** Who people are. Names are resolved before a request reaches the writer, so a slow directory never stalls it. */
@NullMarked
package io.muster.core.user;

import org.jspecify.annotations.NullMarked;
