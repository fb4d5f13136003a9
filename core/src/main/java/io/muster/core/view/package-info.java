/** What queries show: stored state, plus the reasons and estimates that are derived from it and never written. */
@NullMarked
package io.muster.core.view;

import org.jspecify.annotations.NullMarked;
