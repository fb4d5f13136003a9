/** The database: the queue, the accounting and the history are the same rows. */
@NullMarked
package io.muster.controller.store;

import org.jspecify.annotations.NullMarked;
