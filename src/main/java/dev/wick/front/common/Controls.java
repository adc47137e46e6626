package dev.wick.front.common;

import dev.wick.base.Cancellation;
import dev.wick.base.Phrase;
import dev.wick.protocol.Command;
import dev.wick.protocol.Port;
import dev.wick.protocol.Report;
import dev.wick.protocol.SessionState;
import java.util.List;
import java.util.function.Function;

/** What a {@link SlashCommands slash command} needs of the front end that it was typed in. */
public interface Controls {
    record Choice(Phrase label, Phrase detail, Runnable action) {}

    /** The full screen, with the commands that only it can carry out. */
    interface Screen extends Controls {
        enum Action {
            HELP,
            REVIEW,
            SESSIONS,
            REWIND,
            NEW,
            RESUME,
            FORK,
            TOOLS,
            THINKING,
            CHAT,
            FIND,
            COPY,
            EDITOR,
            HISTORY,
            THEME,
            LANGUAGE,
            MOUSE,
            REDRAW,
            RUN,
            SUSPEND,
            TELEGRAM,
            WECHAT,
            DETACH,
            QUIT
        }

        void run(Screen.Action action, String arguments);
    }

    /** A chat, with the commands that only it can carry out. */
    interface Chat extends Controls {
        enum Action {
            STATUS,
            SESSIONS,
            NEW,
            RESUME,
            WATCH,
            ASK,
            HELP
        }

        void run(Chat.Action action, String arguments);
    }

    Port port();

    SessionState state();

    void send(Command command);

    void warn(Phrase text);

    /** Fetches a report on another thread, and shows it. */
    void show(Phrase title, Report.Topic topic);

    /** Each choice's label is an argument of the slash command named {@code command}. {@code selected} is the index of the present choice, or -1. */
    void choose(String command, Phrase title, List<Choice> choices, int selected);

    /** Like {@link #choose}, with choices that are fetched on another thread. The first is the present one. */
    void chooseWhenReady(String command, Phrase title, Function<Cancellation, List<Choice>> fetch);

    /** Switches to a new session in a tree of its own, and gives it {@code text}. Only the places that offer /task have this. */
    default void startTask(String text) {
        throw new UnsupportedOperationException();
    }

    /** Gives the user the session as a Markdown file. {@code name} may be "". */
    void export(String name);
}
