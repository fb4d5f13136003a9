/** What a cloud must be able to do for whole clusters to be started, stopped and terminated in it. */
@NullMarked
package io.muster.cloud.head;

import org.jspecify.annotations.NullMarked;
