/** The {@code pcluster} command: AWS ParallelCluster's words and JSON over Muster's life cycle of whole clusters. */
@NullMarked
package io.muster.app.pcluster;

import org.jspecify.annotations.NullMarked;
