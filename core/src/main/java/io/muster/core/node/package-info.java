/** The machines that run jobs, and the partitions that group them. */
@NullMarked
package io.muster.core.node;

import org.jspecify.annotations.NullMarked;
