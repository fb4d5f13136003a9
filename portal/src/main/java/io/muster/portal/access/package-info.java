/** Acting as a user: on their files, through a process that has only their rights. */
@NullMarked
package io.muster.portal.access;

import org.jspecify.annotations.NullMarked;
