package dev.wick.front.tui.window;

import static dev.wick.base.UserLanguage.tr;

import dev.wick.base.Phrase;
import dev.wick.front.common.SlashCommands;
import dev.wick.front.tui.edit.Completion;
import dev.wick.front.tui.pane.ToolLog;
import dev.wick.front.tui.pane.Transcript;
import dev.wick.front.tui.term.Terminal;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Feed;
import dev.wick.protocol.Follower;
import dev.wick.protocol.LinkedEntry;
import dev.wick.protocol.Port;
import dev.wick.protocol.PromptCommand;
import dev.wick.protocol.SessionState;
import dev.wick.protocol.Update;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the screen shows of one session, computed from its log. */
public final class SessionView {
    private static final long PROMPTS_KEPT_MILLIS = 1000;

    private final Port port;
    private final Transcript transcript;
    private final ToolLog tools;
    private final Follower follower;

    /** The events since the session was opened that the screen has not reacted to yet. */
    private final List<Event> news = new ArrayList<>();

    private boolean restartsClock;

    private long runningSince;
    private long promptsReadAt;
    private Phrase activity = Phrase.NONE;
    private @Nullable List<PromptCommand> promptCommands;

    SessionView(Port port) {
        this.port = port;
        this.follower = new Follower(port.feed(), 0, this::accept);
        this.transcript = new Transcript(port.feed(), follower.state());
        this.tools = new ToolLog(port.feed());
    }

    /** Reads all that is new and returns the feed's revision. Events since the session was opened also go to {@code reaction}. */
    long catchUp(long now, Consumer<Event> reaction) {
        Update update = follower.catchUp();
        runningSince = restartsClock ? now : runningSince;
        restartsClock = false;
        List<Event> events = List.copyOf(news);
        news.clear();
        events.forEach(reaction);
        transcript.stream(update);
        tools.stream(update);
        activity = update.activity(Entry.MAIN_AGENT);
        return update.revision();
    }

    public Port port() {
        return port;
    }

    /** Every slash command, for the prompt's list. */
    public List<Completion.Option> completions() {
        SlashCommands.Place screen = SlashCommands.Place.SCREEN;
        List<Completion.Option> options = new ArrayList<>();
        SlashCommands.in(screen)
                .forEach(row -> options.add(new Completion.Option("/" + row.name(), tr(row.meaning()))));
        SlashCommands.prompts(screen, promptCommands())
                .forEach((name, prompt) -> options.add(new Completion.Option("/" + name, tr(prompt.description()))));
        SlashCommands.otherNames(screen)
                .forEach((other, usual) ->
                        options.add(new Completion.Option("/" + other, tr("the same as /{0}", usual))));
        return options;
    }

    public Feed feed() {
        return port.feed();
    }

    public Transcript transcript() {
        return transcript;
    }

    public ToolLog tools() {
        return tools;
    }

    public SessionState state() {
        return follower.state();
    }

    long runningSince() {
        return runningSince;
    }

    Phrase activity() {
        return activity;
    }

    /** Kept only briefly, since a turn may write one and an MCP server may bring some. */
    public List<PromptCommand> promptCommands() {
        if (promptCommands == null || Terminal.now() - promptsReadAt > PROMPTS_KEPT_MILLIS) {
            promptCommands = port.promptCommands();
            promptsReadAt = Terminal.now();
        }
        return promptCommands;
    }

    private void accept(LinkedEntry linked) {
        Event event = linked.event();
        transcript.accept(linked);
        tools.accept(linked);
        if (linked.entry().seq() > port.resumedAt()) {
            news.add(event);
        }
        if (event instanceof Event.Answered || event instanceof Event.TurnStarted || event instanceof Event.TurnEnded) {
            restartsClock = true;
            promptCommands = null;
        }
    }
}
