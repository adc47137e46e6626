package dev.wick.front.common;

import static java.util.stream.Collectors.joining;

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

    public static String markdown(Port port) {
        StringBuilder text = new StringBuilder("# wick session " + port.sessionId() + "\n");
        port.feed().forEachAfter(0, entry -> text.append(entry.isMain() ? markdown(entry.event()) : ""));
        return text.toString();
    }

    private static String markdown(Event event) {
        if (event instanceof Event.UserSaid said) {
            return "\n## You\n\n" + said.text().strip() + "\n";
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
            return "\n**" + called.name() + "**\n"
                    + fenced(
                            diff ? "diff" : "",
                            diff || called.preview().text().isEmpty()
                                    ? called.subject() + "\n" + called.preview().text()
                                    : called.preview().text());
        }
        if (event instanceof Event.ToolFinished finished) {
            return fenced("", finished.result().text());
        }
        return event instanceof Event.ContextAdded added && added.source() == Event.ContextAdded.Source.SHELL
                ? fenced("console", "$ " + added.label() + "\n" + added.text())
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
