/** Whole clusters, as their files describe them: the head node, and the storage that it shares with the nodes. */
@NullMarked
package io.muster.core.head;

import org.jspecify.annotations.NullMarked;
