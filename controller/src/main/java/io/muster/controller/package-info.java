/** Decide, record, act: the one writer, the scheduling loop, and the agents' connections. */
@NullMarked
package io.muster.controller;

import org.jspecify.annotations.NullMarked;
