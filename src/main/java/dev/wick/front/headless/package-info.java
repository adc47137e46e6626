/** The front end for scripts and pipes: one task, with the reply on stdout and progress on stderr. */
@NullMarked
package dev.wick.front.headless;

import org.jspecify.annotations.NullMarked;
