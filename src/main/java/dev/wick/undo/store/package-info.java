/** What undo keeps: copies of files, and the changes that the log records. */
@NullMarked
package dev.wick.undo.store;

import org.jspecify.annotations.NullMarked;
