/** The contract between the agent and a model: a prompt goes in, and a reply or a typed failure comes out. Start at {@code Provider}. */
@NullMarked
package dev.wick.provider;

import org.jspecify.annotations.NullMarked;
