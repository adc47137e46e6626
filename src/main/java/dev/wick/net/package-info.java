/** HTTP clients as the environment wants them. */
@NullMarked
package dev.wick.net;

import org.jspecify.annotations.NullMarked;
