/** What the routes for programs share: tokens, bodies of JSON, and running a command for a caller. */
@NullMarked
package io.muster.portal.rest;

import org.jspecify.annotations.NullMarked;
