/** {@code squeue}: the jobs that wait, run or have just ended. */
@NullMarked
package io.muster.commands.squeue;

import org.jspecify.annotations.NullMarked;
