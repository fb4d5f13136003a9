/** The pages that create and run whole clusters. */
@NullMarked
package io.muster.portal.clusters;

import org.jspecify.annotations.NullMarked;
