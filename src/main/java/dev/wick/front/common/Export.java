package dev.wick.front.common;

import static java.util.stream.Collectors.joining;

import dev.wick.base.Catalogue;
import dev.wick.protocol.Event;
import dev.wick.protocol.Port;
import dev.wick.protocol.Preview;
import dev.wick.text.Sanitizer;
import java.util.regex.Pattern;

/** A session as Markdown. */
public final class Export {
    private Export() {}

    public static String fileName(Port port) {
        return "wick-" + port.sessionId() + ".md";
    }

    public static String markdown(Port port, Catalogue language) {
        StringBuilder text = new StringBuilder("# " + language.tr("wick session {0}", port.sessionId()) + "\n");
        port.feed().forEachAfter(0, entry -> text.append(entry.isMain() ? markdown(entry.event(), language) : ""));
        return text.toString();
    }

    private static String markdown(Event event, Catalogue language) {
        if (event instanceof Event.UserSaid said) {
            return "\n## " + language.tr("You") + "\n\n" + said.text().strip() + "\n";
        }
        if (event instanceof Event.Replied replied) {
            String thinking = replied.message()
                    .thinking()
                    .strip()
                    .lines()
                    .map(line -> "> " + line + "\n")
                    .collect(joining());
            return "\n## wick\n" + (thinking.isEmpty() ? "" : "\n" + thinking)
                    + (replied.message().text().isBlank()
                            ? ""
                            : "\n" + replied.message().text().strip() + "\n");
        }
        if (event instanceof Event.ToolCalled called) {
            boolean diff = called.preview() instanceof Preview.Diff;
            String preview = called.preview().text(language);
            return "\n**" + called.name() + "**\n"
                    + fenced(
                            diff ? "diff" : "",
                            diff || preview.isEmpty() ? called.subject() + "\n" + preview : preview);
        }
        if (event instanceof Event.ToolFinished finished) {
            return fenced("", finished.result().text());
        }
        return event instanceof Event.ContextAdded added && added.source() == Event.ContextAdded.Source.SHELL
                ? fenced("console", "$ " + language.text(added.label()) + "\n" + added.text())
                : "";
    }

    /** A block of code that no text in it can close. */
    public static String fenced(String language, String text) {
        String fence = "`"
                .repeat(Math.max(
                        3,
                        1
                                + Pattern.compile("`+")
                                        .matcher(text)
                                        .results()
                                        .mapToInt(run -> run.end() - run.start())
                                        .max()
                                        .orElse(0)));
        return "\n" + fence + language + "\n" + Sanitizer.clean(text).stripTrailing() + "\n" + fence + "\n";
    }
}
