/** The screens that come before a session: language, trust and set-up. */
@NullMarked
package dev.wick.front.tui.setup;

import org.jspecify.annotations.NullMarked;
