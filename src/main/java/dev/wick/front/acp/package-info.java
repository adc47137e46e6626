/** The Agent Client Protocol, version 1: wick as an agent for editors and chat bridges. */
@NullMarked
package dev.wick.front.acp;

import org.jspecify.annotations.NullMarked;
