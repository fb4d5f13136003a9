/** Who may log in to the machines that Muster makes: declared users, and a directory's. */
@NullMarked
package io.muster.core.login;

import org.jspecify.annotations.NullMarked;
