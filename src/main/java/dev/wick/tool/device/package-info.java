/** The tools for the clipboard, notifications and a phone. */
@NullMarked
package dev.wick.tool.device;

import org.jspecify.annotations.NullMarked;
