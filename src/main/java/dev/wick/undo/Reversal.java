package dev.wick.undo;

import dev.wick.protocol.Event;
import dev.wick.protocol.FileDelta;
import dev.wick.protocol.Preview;
import java.util.List;

/**
 * A worked-out undo or redo, ready to be shown and then applied.
 *
 * @param changes from what is there now to what will be
 * @param leftAlone paths that cannot be taken back, each with the reason
 */
public record Reversal(
        String title,
        Preview preview,
        List<FileDelta> changes,
        List<String> leftAlone,
        Event.FilesChanged.Cause cause,
        List<Long> steps) {}
