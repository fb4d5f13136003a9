/** scontrol: shows jobs, nodes, partitions and settings in full, and asks the cluster to change them. */
@NullMarked
package io.muster.commands.scontrol;

import org.jspecify.annotations.NullMarked;
