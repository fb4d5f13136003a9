/** What the commands that print tables share: fields, the formats that lay them out, and the options that pick both. */
@NullMarked
package io.muster.commands.table;

import org.jspecify.annotations.NullMarked;
