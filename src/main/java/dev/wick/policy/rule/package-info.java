/** The user's allow, ask and deny rules, and the places that they name. */
@NullMarked
package dev.wick.policy.rule;

import org.jspecify.annotations.NullMarked;
