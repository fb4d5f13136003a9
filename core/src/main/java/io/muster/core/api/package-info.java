/** The one way into a cluster: requests, queries and their answers, all plain data. */
@NullMarked
package io.muster.core.api;

import org.jspecify.annotations.NullMarked;
