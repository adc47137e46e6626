package dev.wick.front.tui.pane;

import static dev.wick.base.Phrase.phrase;
import static dev.wick.base.UserLanguage.tr;

import dev.wick.base.Phrase;
import dev.wick.base.UserLanguage;
import dev.wick.protocol.CheckResult;
import dev.wick.protocol.Event;
import dev.wick.protocol.Preview;
import dev.wick.text.DiffLines;
import dev.wick.text.GrowingText;
import dev.wick.text.LaidOut;
import dev.wick.text.Line;
import dev.wick.text.Role;
import dev.wick.text.Sanitizer;
import dev.wick.text.Wrapper;
import java.util.ArrayList;
import java.util.List;

/** How each kind of item looks in the transcript and in pagers. */
public final class Blocks {
    private static final int USER_LINES = 40;

    private Blocks() {}

    public static Block welcome(String place) {
        return Block.of(width -> {
            List<Line> lines = new ArrayList<>(List.of(Line.of("wick", Role.ACCENT.bold())
                    .plus("  " + place, Role.MUTED)
                    .truncated(width)));
            lines.addAll(KeyLabels.wrapped(
                    KeyLabels.hints(phrase("? help"), phrase("/ commands"), phrase("@ files"), phrase("! shell")),
                    width));
            return lines;
        });
    }

    public static Block notice(Event.Noticed.Level level, Phrase text) {
        return switch (level) {
            case INFO -> marked("· ", Role.MUTED, text);
            case WARNING -> marked("! ", Role.WARNING, text);
            case ERROR -> marked("✗ ", Role.ERROR, text);
        };
    }

    public static Role roleOf(CheckResult.Finding finding) {
        return switch (finding.level()) {
            case INFO -> Role.SUCCESS;
            case WARNING -> Role.WARNING;
            case ERROR -> Role.ERROR;
        };
    }

    /** Hides nothing: every character is there, if need be as an escape. */
    public static Block verbatim(String text) {
        return Block.of(width -> exact(Sanitizer.escaped(text), Role.TEXT, width));
    }

    public static Block prose(String text) {
        return Block.of(width -> Wrapper.paragraphs(text, Role.TEXT.style(), width));
    }

    public static Block diff(Preview.Diff diff) {
        return Block.withStops(width -> DiffLines.of(diff, width, UserLanguage.current()));
    }

    /** What a call will do, whole. */
    public static List<Line> preview(Preview preview, int width) {
        return layOut(preview, width).lines();
    }

    public static LaidOut layOut(Preview preview, int width) {
        if (!(preview instanceof Preview.Diff diff)) {
            return new LaidOut(plain(preview, width), List.of());
        }
        LaidOut layout = DiffLines.of(diff, width, UserLanguage.current());
        return layout.lines().isEmpty()
                ? new LaidOut(List.of(Line.of(tr("(an empty file, or no change)"), Role.MUTED)), List.of())
                : layout;
    }

    private static List<Line> plain(Preview preview, int width) {
        if (!(preview instanceof Preview.Command)) {
            return Sanitizer.escaped(preview.text(UserLanguage.current()))
                    .lines()
                    .flatMap(line -> Wrapper.words(Line.of(line, Role.TEXT), width).stream())
                    .toList();
        }
        // A wrapped line is marked, because to a shell it differs from a new one. Nothing is dimmed as a comment.
        List<Line> lines = new ArrayList<>();
        for (String line :
                Sanitizer.escaped(preview.text(UserLanguage.current())).lines().toList()) {
            lines.addAll(Wrapper.prefixed(
                    Line.of(lines.isEmpty() ? "$ " : "  ", Role.MUTED),
                    Line.of("↪ ", Role.MUTED),
                    Wrapper.exact(Line.of(line, Role.TEXT.bold()), Math.max(2, width - 2))));
        }
        return lines;
    }

    static List<Line> user(Event.UserSaid said, int width) {
        String text = said.text().strip();
        long count = text.lines().count();
        List<Line> lines = new ArrayList<>(Wrapper.paragraphs(
                String.join("\n", text.lines().limit(USER_LINES).toList()), Role.USER.style(), Math.max(2, width - 2)));
        if (count > USER_LINES) {
            lines.add(Line.of(
                    "… " + tr(Phrase.count(count - USER_LINES, "{0} more line", "{0} more lines")), Role.MUTED));
        }
        said.attachments()
                .forEach(file -> lines.add(Line.of("+ " + tr("attached {0}", file.name()), Role.MUTED)
                        .truncated(width - 2)));
        return Wrapper.hanging(Line.of("› ", Role.ACCENT.bold()), lines);
    }

    /** A rule at its side sets it apart from what the model knows. */
    static List<Line> aside(Event.AsideAnswered aside, int width) {
        int inner = Math.max(2, width - 2);
        List<Line> lines =
                new ArrayList<>(Wrapper.paragraphs(tr("btw: {0}", aside.question()), Role.USER.style(), inner));
        lines.addAll(GrowingText.markdown(inner).lines(tr(aside.answer())));
        Line rule = Line.of("│ ", Role.BORDER);
        return Wrapper.prefixed(rule, rule, lines);
    }

    static List<Line> shell(Event.ContextAdded ran, int width) {
        List<Line> lines = new ArrayList<>(preview(new Preview.Command(tr(ran.label())), width));
        lines.addAll(output(ran.text(), width));
        return lines;
    }

    /** A command's output as a terminal would have left it. */
    static List<Line> output(String text, int width) {
        return exact(Sanitizer.clean(text), Role.TEXT, width);
    }

    private static List<Line> exact(String text, Role role, int width) {
        return text.lines()
                .flatMap(line -> Wrapper.exact(Line.of(line, role), width).stream())
                .toList();
    }

    private static Block marked(String marker, Role role, Phrase text) {
        return Block.of(width -> Wrapper.hanging(
                Line.of(marker, role), Wrapper.paragraphs(tr(text), role.style(), Math.max(2, width - 2))));
    }
}
