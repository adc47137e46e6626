package dev.wick.protocol;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Phrase;
import java.util.List;

/** One batch from the bus: entries in order, and the streams open at {@code revision} once the reader has caught up. */
public record Update(long revision, List<Entry> entries, List<Live> live) {
    /** The main agent's. */
    public String liveText(Live.Kind kind) {
        return liveText(Entry.MAIN_AGENT, kind);
    }

    public String liveText(String agent, Live.Kind kind) {
        for (Live stream : live) {
            if (stream.kind() == kind && stream.agent().equals(agent)) {
                return stream.text();
            }
        }
        return "";
    }

    /** A word or two for what an agent's model is doing. */
    public Phrase activity(String agent) {
        String call = liveText(agent, Live.Kind.CALL);
        if (!call.isEmpty()) {
            return phrase("preparing {0}", call);
        }
        if (!liveText(agent, Live.Kind.REPLY).isEmpty()) {
            return phrase("writing");
        }
        return liveText(agent, Live.Kind.THINKING).isEmpty() ? phrase("working") : phrase("thinking");
    }
}
