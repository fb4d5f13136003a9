/** The record of who changed what, when and by which way. */
@NullMarked
package io.muster.core.audit;

import org.jspecify.annotations.NullMarked;
