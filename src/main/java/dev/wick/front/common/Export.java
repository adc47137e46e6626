package dev.wick.front.common;

import static java.util.stream.Collectors.joining;

import dev.wick.base.Catalogue;
import dev.wick.protocol.Event;
import dev.wick.protocol.Port;
import dev.wick.protocol.Preview;
import dev.wick.text.Markdown;
import dev.wick.text.Sanitizer;
import java.util.regex.Pattern;

/** A session as Markdown, which is safe to print in a terminal and to open in a viewer. */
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
            return "\n## " + language.tr("You") + "\n" + inert(said.text());
        }
        if (event instanceof Event.Replied replied) {
            String thinking = inert(replied.message().thinking())
                    .strip()
                    .lines()
                    .map(line -> "> " + line + "\n")
                    .collect(joining());
            return "\n## wick\n" + (thinking.isEmpty() ? "" : "\n" + thinking)
                    + inert(replied.message().text());
        }
        if (event instanceof Event.ToolCalled called) {
            boolean diff = called.preview() instanceof Preview.Diff;
            String preview = called.preview().text(language);
            return "\n**" + called.name().replaceAll("[^\\w.-]", "?") + "**\n"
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

    /** Markdown that could make a viewer load or run something is shown as its source. */
    private static String inert(String markdown) {
        String text = Sanitizer.clean(markdown).strip();
        if (text.isEmpty()) {
            return "";
        }
        return Markdown.isInert(text) ? "\n" + text + "\n" : fenced("markdown", text);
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
