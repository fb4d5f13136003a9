/** The map of nodes and GPUs, and each node's page. */
@NullMarked
package io.muster.portal.nodes;

import org.jspecify.annotations.NullMarked;
