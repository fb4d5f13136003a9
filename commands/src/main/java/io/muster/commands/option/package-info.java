/** Option tables, and the parser, help text and compatibility page that are all driven by them. */
@NullMarked
package io.muster.commands.option;

import org.jspecify.annotations.NullMarked;
