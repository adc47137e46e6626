package dev.wick.front.tui.pane;

import static dev.wick.base.Phrase.phrase;
import static dev.wick.base.UserLanguage.tr;

import dev.wick.base.Phrase;
import dev.wick.base.UserLanguage;
import dev.wick.protocol.Answer;
import dev.wick.protocol.CheckResult;
import dev.wick.protocol.Event;
import dev.wick.protocol.Event.ToolFinished.Status;
import dev.wick.protocol.Preview;
import dev.wick.protocol.Question;
import dev.wick.protocol.Usage;
import dev.wick.text.DiffLines;
import dev.wick.text.Figures;
import dev.wick.text.HunkColours;
import dev.wick.text.Line;
import dev.wick.text.OutputExcerpt;
import dev.wick.text.Role;
import dev.wick.text.Sanitizer;
import dev.wick.text.Wrapper;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How a finished call looks in the conversation: a row, and the few lines that matter. The tool log has the rest. */
record WorkLines(String who, Event.ToolCalled called, Event.ToolFinished finished, int width) {
    private static final int DIFF_ROWS = 6;
    private static final int DIFF_ROWS_WHEN_NARROW = 3;
    private static final int NARROW_BELOW = 56;
    private static final int FAILURE_ROWS = 4;
    private static final int SUCCESS_ROWS = 2;
    private static final int FILES_NAMED = 5;

    private static final Line INDENT = Line.spaces(2);

    /** {@code answer} is the user's, if they were asked. */
    List<Line> lines(@Nullable Answer answer) {
        Status status = finished.status();
        if (status == Status.DONE
                && called.preview() instanceof Preview.Diff diff
                && !diff.files().isEmpty()) {
            return edits(diff);
        }
        boolean isCommand = called.preview() instanceof Preview.Command;
        Line title = Line.of(who, Role.MUTED)
                .plus(isCommand ? "" : called.name() + " ", Role.TEXT)
                .plus(oneLine(called.subject()), isCommand ? Role.CODE : Role.MUTED);
        Line outcome = Line.of(
                status == Status.DONE ? "" : "  " + tr(finished.brief()),
                status == Status.FAILED ? Role.ERROR : Role.MUTED);
        List<Line> lines = new ArrayList<>(List.of(row(mark(status, finished.brief()), title, outcome, width)));
        if (status == Status.REFUSED && answer != null) {
            lines.addAll(answer.reason().isBlank() ? List.of() : paragraph(answer.reason(), FAILURE_ROWS, width));
        } else if (status == Status.REFUSED || (status == Status.FAILED && !isCommand)) {
            lines.addAll(paragraph(finished.result().text(), FAILURE_ROWS - 1, width));
        } else if (isCommand && status != Status.INTERRUPTED) {
            OutputExcerpt.of(finished)
                    .forEach(line -> lines.add(INDENT.plus(line, Role.MUTED).truncated(width)));
        }
        return lines;
    }

    /** If whole paths do not fit, the files' names say more than the start of one path. */
    static Line reads(Map<String, List<String>> subjectsByTool, int width) {
        Line line = listed(subjectsByTool, UnaryOperator.identity());
        if (line.width() + 2 > width) {
            line = listed(subjectsByTool, subject -> subject.replaceFirst("^[^\\s:*\\\\]*/(?=[^/\\s]+$)", ""));
        }
        int count = subjectsByTool.values().stream().mapToInt(List::size).sum();
        boolean isCut = line.width() + 2 > width && count > 1;
        return row(
                Line.of("· ", Role.MUTED), line, Line.of(isCut ? " " + tr("{0} calls", count) : "", Role.MUTED), width);
    }

    private static Line listed(Map<String, List<String>> subjectsByTool, UnaryOperator<String> shorten) {
        Line line = Line.EMPTY;
        for (Map.Entry<String, List<String>> tool : subjectsByTool.entrySet()) {
            String subjects = tool.getValue().stream()
                    .distinct()
                    .limit(20)
                    .map(shorten)
                    .map(WorkLines::oneLine)
                    .collect(Collectors.joining(", "));
            line = line.plus(line.width() == 0 ? "" : " · ", Role.BORDER)
                    .plus((tool.getKey() + " " + subjects).strip(), Role.MUTED);
        }
        return line;
    }

    /** {@code status} is null while it works. */
    static List<Line> subAgent(String agent, String task, @Nullable Status status, int width) {
        Line mark = status == null ? Line.of("● ", Role.ACCENT) : mark(status);
        List<Line> lines = new ArrayList<>(List.of(mark.plus(agent, Role.TEXT).truncated(width)));
        lines.addAll(paragraph(task, SUCCESS_ROWS, width));
        return lines;
    }

    static List<Line> question(String question, String answer, int width) {
        int inner = Math.max(2, width - 4);
        List<Line> lines = new ArrayList<>(Wrapper.hanging(
                Line.of("? ", Role.ACCENT), Wrapper.paragraphs(question, Role.TEXT.style(), inner + 2)));
        lines.addAll(
                Wrapper.hanging(Line.of("  › ", Role.ACCENT), Wrapper.paragraphs(answer, Role.USER.style(), inner)));
        return lines;
    }

    /** What the user answered. A number that picked an option stands for that option. */
    static Phrase words(Question question, Answer answer) {
        String given = answer.reason().strip();
        for (int i = 0;
                question.kind() == Question.Kind.OPEN && i < question.offers().size();
                i++) {
            if (given.equals(String.valueOf(i + 1)) && !question.offers().contains(given)) {
                return Phrase.plain(question.offers().get(i));
            }
        }
        if (question.kind() == Question.Kind.OPEN && !given.isEmpty()) {
            return Phrase.plain(given);
        }
        return switch (answer.choice()) {
            case YES, ALL, ALWAYS -> phrase("yes");
            case WITH_EDITS -> phrase("yes, with edits allowed");
            case NO -> phrase("no");
            case ABORT -> phrase("no answer");
        };
    }

    static List<Line> findings(CheckResult check, int width) {
        return check.findings().stream()
                .flatMap(finding -> Wrapper.hanging(
                        Line.of(finding.mark(), Blocks.roleOf(finding)),
                        Wrapper.paragraphs(tr(finding.text()), Role.TEXT.style(), Math.max(2, width - 2)))
                        .stream())
                .toList();
    }

    static Line totals(Status status, Event.ChangesCounted counted, long millis, Usage usage) {
        Line counts = DiffLines.counts(counted.added(), counted.removed());
        String cost = Figures.cost(usage, UserLanguage.current())
                .map(amount -> " · " + amount)
                .orElse("");
        return mark(status)
                .plus(
                        tr(Phrase.count(counted.files(), "{0} file", "{0} files")) + (counts.width() == 0 ? "" : " "),
                        Role.TEXT.bold())
                .plus(counts)
                .plus(
                        counted.others() == 0 ? "" : " · " + tr("{0} more changed meanwhile", counted.others()),
                        Role.WARNING)
                .plus(" · " + tr(Figures.seconds(millis)) + cost + " · ", Role.MUTED)
                .plus("/review", Role.ACCENT);
    }

    private List<Line> edits(Preview.Diff diff) {
        List<Line> lines = new ArrayList<>();
        int rows = width < NARROW_BELOW || diff.files().size() > 1 ? DIFF_ROWS_WHEN_NARROW : DIFF_ROWS;
        for (Preview.File file : diff.files().subList(0, Math.min(diff.files().size(), FILES_NAMED))) {
            Line counts = Line.of("  ", Role.TEXT).plus(DiffLines.counts(file.added(), file.removed()));
            Line start = mark(Status.DONE).plus(who, Role.MUTED);
            String name = file.action() == Preview.Action.EDIT ? called.subject() : tr(file.heading());
            lines.add(start.plus(FileList.path(name, Role.TEXT.style(), width - start.width() - counts.width()))
                    .plus(counts));
            lines.addAll(changedLines(file, name, rows));
        }
        if (diff.files().size() > FILES_NAMED) {
            lines.add(INDENT.plus(
                    "… " + tr(Phrase.count(diff.files().size() - FILES_NAMED, "{0} more file", "{0} more files")),
                    Role.MUTED));
        }
        return lines;
    }

    /** The first changed lines that are not blank, without the indentation that all of them share. */
    private List<Line> changedLines(Preview.File file, String name, int limit) {
        int total = file.added() + file.removed();
        List<HunkColours.Row> rows = file.hunks().stream()
                .limit(limit)
                .flatMap(hunk -> HunkColours.of(name, hunk).stream())
                .filter(row -> row.role() != Role.TEXT && row.text().width() > 0)
                .limit(total > limit ? limit - 1 : limit)
                .toList();
        int indent = rows.stream()
                .mapToInt(row -> row.text().text().length()
                        - row.text().text().stripLeading().length())
                .min()
                .orElse(0);
        List<Line> lines = new ArrayList<>();
        for (HunkColours.Row row : rows) {
            Line text = row.text().slice(indent, row.text().text().length());
            lines.add(INDENT.plus(row.sign() + " ", row.role()).plus(text).truncated(width));
        }
        if (total > limit) {
            lines.add(INDENT.plus(
                            "… " + tr(Phrase.count(total - rows.size(), "{0} more line", "{0} more lines")), Role.MUTED)
                    .truncated(width));
        }
        return lines;
    }

    private static Line row(Line mark, Line title, Line outcome, int width) {
        Line end = outcome.truncated(width / 2);
        return mark.plus(title.truncated(width - mark.width() - end.width())).plus(end);
    }

    private static List<Line> paragraph(String text, int limit, int width) {
        String start = text.strip().substring(0, Math.min(text.strip().length(), (limit + 1) * width));
        List<Line> all = Wrapper.paragraphs(start, Role.MUTED.style(), Math.max(2, width - 2));
        List<Line> lines = new ArrayList<>(all.subList(0, Math.min(all.size(), limit)));
        if (all.size() > limit) {
            lines.set(limit - 1, lines.get(limit - 1).plus(" …", Role.MUTED).truncated(width - 2));
        }
        return Wrapper.prefixed(INDENT, INDENT, lines);
    }

    private static String oneLine(String subject) {
        return Sanitizer.escaped(subject.substring(0, Math.min(subject.length(), 400)))
                .replace("\n", " ↵ ");
    }

    static Line mark(Status status, Phrase brief) {
        return brief.equals(Event.ToolFinished.RUNNING) ? Line.of("· ", Role.ACCENT) : mark(status);
    }

    private static Line mark(Status status) {
        return switch (status) {
            case DONE -> Line.of("✓ ", Role.SUCCESS);
            case FAILED -> Line.of("✗ ", Role.ERROR);
            case REFUSED -> Line.of("⊘ ", Role.WARNING);
            case INTERRUPTED -> Line.of("⊘ ", Role.MUTED);
        };
    }
}
