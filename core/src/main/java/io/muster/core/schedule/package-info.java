/** Where and when jobs run: a function from a snapshot to a plan, with EASY backfill over one timeline of resources. */
@NullMarked
package io.muster.core.schedule;

import org.jspecify.annotations.NullMarked;
