/** A job script on its way in, for sbatch and qsub: fetching it, undoing what editors add, and splitting its directives. */
@NullMarked
package io.muster.commands.script;

import org.jspecify.annotations.NullMarked;
