/** Files as people save them: paths, encodings, ignore rules, locks and diffs. */
@NullMarked
package dev.wick.os.file;

import org.jspecify.annotations.NullMarked;
