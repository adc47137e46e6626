/** The tools that reach the web. */
@NullMarked
package dev.wick.tool.web;

import org.jspecify.annotations.NullMarked;
