/** Browsing, viewing, editing, uploading and downloading, always as the user. */
@NullMarked
package io.muster.portal.files;

import org.jspecify.annotations.NullMarked;
