/** The web portal and the HTTP interfaces for programs: what they are served from, and the list of their parts. */
@NullMarked
package io.muster.portal;

import org.jspecify.annotations.NullMarked;
