/** Slurm's JSON: the one mapping behind the commands' {@code --json} and slurmrestd's routes. */
@NullMarked
package io.muster.commands.json;

import org.jspecify.annotations.NullMarked;
