/** The environment of the process. The packages below this one reach files, processes and the device. */
@NullMarked
package dev.wick.os;

import org.jspecify.annotations.NullMarked;
