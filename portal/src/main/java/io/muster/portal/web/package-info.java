/** The frame of every route: the table of routes and roles, the guards, and rendering. */
@NullMarked
package io.muster.portal.web;

import org.jspecify.annotations.NullMarked;
