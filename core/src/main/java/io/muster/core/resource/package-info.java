/** What nodes have, what jobs ask for, and what they are given. */
@NullMarked
package io.muster.core.resource;

import org.jspecify.annotations.NullMarked;
