/** Makes, lists, lands and drops the git worktrees in which tasks work. */
@NullMarked
package dev.wick.worktree;

import org.jspecify.annotations.NullMarked;
