/** The lists of jobs, a job's own page, and what can be done to a job from them. */
@NullMarked
package io.muster.portal.jobs;

import org.jspecify.annotations.NullMarked;
