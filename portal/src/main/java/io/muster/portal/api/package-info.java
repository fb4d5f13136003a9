/** Muster's own API, its stream of events, and the routes for monitoring. */
@NullMarked
package io.muster.portal.api;

import org.jspecify.annotations.NullMarked;
