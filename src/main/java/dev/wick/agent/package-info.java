/** The agent: it takes commands, runs the loop and publishes events. It knows no front end. */
@NullMarked
package dev.wick.agent;

import org.jspecify.annotations.NullMarked;
