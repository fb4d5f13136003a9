/** Elastic groups, and what their machines cost. */
@NullMarked
package io.muster.portal.cloud;

import org.jspecify.annotations.NullMarked;
