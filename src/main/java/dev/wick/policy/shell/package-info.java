/** Parses a shell line, and knows programs by their words. It never looks at files. Start at {@code ShellLine}. */
@NullMarked
package dev.wick.policy.shell;

import org.jspecify.annotations.NullMarked;
