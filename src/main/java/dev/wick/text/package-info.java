/** Turns untrusted text and a width into styled lines that are safe to draw. It knows no terminal. */
@NullMarked
package dev.wick.text;

import org.jspecify.annotations.NullMarked;
