/** The node side: obeys the controller's orders, and runs each attempt under a shepherd that outlives the agent. */
@NullMarked
package io.muster.agent;

import org.jspecify.annotations.NullMarked;
