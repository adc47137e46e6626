package dev.wick.front.tui;

import dev.wick.base.Phrase;
import dev.wick.front.tui.pane.ToolLog;
import dev.wick.front.tui.pane.Transcript;
import dev.wick.front.tui.term.Terminal;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Feed;
import dev.wick.protocol.Port;
import dev.wick.protocol.PromptCommand;
import dev.wick.protocol.SessionState;
import dev.wick.protocol.Update;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the screen shows of one session, computed from its log. */
final class SessionView {
    private static final long PROMPTS_KEPT_MILLIS = 1000;

    private final Port port;
    private final Transcript transcript;
    private final ToolLog tools;
    private final SessionState state = new SessionState();
    private long seq;

    private long runningSince;
    private long promptsReadAt;
    private Phrase activity = Phrase.NONE;
    private @Nullable List<PromptCommand> promptCommands;

    SessionView(Port port) {
        this.port = port;
        this.transcript = new Transcript(port.feed());
        this.tools = new ToolLog(port.feed());
    }

    /** Reads all that is new and returns the feed's revision. Events since the session was opened also go to {@code news}. */
    long catchUp(long now, Consumer<Event> news) {
        Update update;
        do {
            update = port.feed().read(seq);
            for (Entry entry : update.entries()) {
                accept(entry, now);
                if (entry.seq() > port.resumedAt()) {
                    news.accept(entry.event());
                }
            }
        } while (!update.entries().isEmpty());
        transcript.stream(update);
        tools.stream(update);
        activity = update.activity(Entry.MAIN_AGENT);
        return update.revision();
    }

    Port port() {
        return port;
    }

    Feed feed() {
        return port.feed();
    }

    Transcript transcript() {
        return transcript;
    }

    ToolLog tools() {
        return tools;
    }

    SessionState state() {
        return state;
    }

    long runningSince() {
        return runningSince;
    }

    Phrase activity() {
        return activity;
    }

    /** Kept only briefly, since a turn may write one and an MCP server may bring some. */
    List<PromptCommand> promptCommands() {
        if (promptCommands == null || Terminal.now() - promptsReadAt > PROMPTS_KEPT_MILLIS) {
            promptCommands = port.promptCommands();
            promptsReadAt = Terminal.now();
        }
        return promptCommands;
    }

    private void accept(Entry entry, long now) {
        seq = entry.seq();
        Event event = entry.event();
        transcript.accept(entry);
        tools.accept(entry);
        state.accept(entry);
        if (event instanceof Event.Answered || event instanceof Event.TurnStarted || event instanceof Event.TurnEnded) {
            runningSince = now;
            promptCommands = null;
        }
    }
}
