/** The decisions: each turns a request, a report or the passing of time into events on a transaction, or a refusal. */
@NullMarked
package io.muster.core.rules;

import org.jspecify.annotations.NullMarked;
