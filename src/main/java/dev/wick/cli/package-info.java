/** The command line: its grammar, its help, and what each command runs. */
@NullMarked
package dev.wick.cli;

import org.jspecify.annotations.NullMarked;
