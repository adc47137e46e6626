/** Child processes: the shell, the sandbox and helper programs. */
@NullMarked
package dev.wick.os.process;

import org.jspecify.annotations.NullMarked;
