/** slurmrestd's routes. */
@NullMarked
package io.muster.portal.slurmrest;

import org.jspecify.annotations.NullMarked;
