/** A job: what was asked, what it waits for, the states it passes through and the events that move it. */
@NullMarked
package io.muster.core.job;

import org.jspecify.annotations.NullMarked;
