/** What the model is told besides the conversation: instructions, skills, memory and prompt commands. */
@NullMarked
package dev.wick.knowledge;

import org.jspecify.annotations.NullMarked;
