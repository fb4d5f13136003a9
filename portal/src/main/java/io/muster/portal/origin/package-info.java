/** The second origin, from which alone the files and applications that users control are served. */
@NullMarked
package io.muster.portal.origin;

import org.jspecify.annotations.NullMarked;
