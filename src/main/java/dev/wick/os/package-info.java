/** The machine: paths, text files as people save them, and child processes. */
@NullMarked
package dev.wick.os;

import org.jspecify.annotations.NullMarked;
