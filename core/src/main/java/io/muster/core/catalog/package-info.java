/** Finding jobs a page at a time, and what is kept about them for people to look at: links and use over time. */
@NullMarked
package io.muster.core.catalog;

import org.jspecify.annotations.NullMarked;
