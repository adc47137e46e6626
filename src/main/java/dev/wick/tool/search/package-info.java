/** The tools that find files and text. */
@NullMarked
package dev.wick.tool.search;

import org.jspecify.annotations.NullMarked;
