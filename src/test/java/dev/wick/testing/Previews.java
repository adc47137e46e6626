package dev.wick.testing;

import dev.wick.base.Hunk;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.protocol.Codec;
import dev.wick.protocol.Event;
import dev.wick.protocol.Preview;
import java.util.List;

public final class Previews {
    private Previews() {}

    /** As a file tool shows it. */
    public static Preview.Diff edit(Hunk... hunks) {
        return Preview.Diff.of(
                new Preview.File(Preview.Action.EDIT, "file", Phrase.NONE, 0, 0, List.of(hunks), 0, Phrase.NONE));
    }

    /** As a log that has only the text is read. */
    public static Preview parsed(String kind, String text) {
        Json stored = Json.object("seq", 1, "type", "tool_called", "preview", Json.object("kind", kind, "text", text));
        return ((Event.ToolCalled) Codec.readEntry(stored).orElseThrow().event()).preview();
    }
}
