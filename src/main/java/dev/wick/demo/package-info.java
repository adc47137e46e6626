/** {@code wick --demo}: a recorded model that drives the real loop, tools and dialog. */
@NullMarked
package dev.wick.demo;

import org.jspecify.annotations.NullMarked;
