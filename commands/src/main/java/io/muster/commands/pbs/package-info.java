/** PBS's commands, over the same jobs and nodes as Slurm's. */
@NullMarked
package io.muster.commands.pbs;

import org.jspecify.annotations.NullMarked;
