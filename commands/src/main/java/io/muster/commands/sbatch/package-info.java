/** sbatch: from a script as people really write them, its directives and its options, to one request. */
@NullMarked
package io.muster.commands.sbatch;

import org.jspecify.annotations.NullMarked;
