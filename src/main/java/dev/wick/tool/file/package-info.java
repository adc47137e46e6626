/** The tools that read and change files. */
@NullMarked
package dev.wick.tool.file;

import org.jspecify.annotations.NullMarked;
