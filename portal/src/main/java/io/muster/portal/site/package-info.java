/** The site's own settings, its users' roles, and the audit log. */
@NullMarked
package io.muster.portal.site;

import org.jspecify.annotations.NullMarked;
