/** The life of whole clusters: the registry of them, the steps of each operation, and what runs on a head node. */
@NullMarked
package io.muster.app.clusters;

import org.jspecify.annotations.NullMarked;
