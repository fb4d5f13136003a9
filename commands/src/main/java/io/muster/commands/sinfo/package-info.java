/** {@code sinfo}: partitions and their nodes, merged into as few rows as the columns allow. */
@NullMarked
package io.muster.commands.sinfo;

import org.jspecify.annotations.NullMarked;
