/** The user's device: the terminal's modes, the desktop and Termux. */
@NullMarked
package dev.wick.os.device;

import org.jspecify.annotations.NullMarked;
