/** The form that submits a job, its templates, and its checks. */
@NullMarked
package io.muster.portal.submit;

import org.jspecify.annotations.NullMarked;
