package dev.wick.front.phone;

import static dev.wick.base.UserLanguage.tr;

import dev.wick.base.Phrase;
import dev.wick.base.UserLanguage;
import dev.wick.protocol.Preview;
import dev.wick.protocol.Question;
import dev.wick.text.Cells;
import dev.wick.text.Sanitizer;
import java.util.ArrayList;
import java.util.List;

/**
 * What a notification says about a question. It offers Yes only if it shows all that a yes would allow.
 *
 * @param body may hold text from the model, with control and direction characters written as escapes
 */
record QuestionNotice(String body, Buttons buttons) {
    enum Buttons {
        NONE,
        NO,
        YES_AND_NO
    }
    /** What an opened notification shows on a small phone. */
    private static final int MAX_ROWS = 8;

    private static final int ROW_CELLS = 36;

    static QuestionNotice of(String project, Question question) {
        String heading = oneLine(project + ": " + tr(question.title()));
        if (question.kind() == Question.Kind.OPEN) {
            StringBuilder body = new StringBuilder(heading
                    + (question.offers().isEmpty() ? "\n" + tr("Open Termux to answer.") + "\n" : "\n")
                    + subject(question));
            for (int i = 0; i < question.offers().size(); i++) {
                body.append('\n')
                        .append(i + 1)
                        .append(' ')
                        .append(oneLine(question.offers().get(i)));
            }
            return new QuestionNotice(cut(body.toString()), Buttons.NONE);
        }
        String caution = question.caution().isEmpty() ? "" : "\n" + oneLine(tr(question.caution()));
        String whole = heading + caution + "\n" + subject(question);
        if (question.kind() == Question.Kind.PROPOSAL) {
            return new QuestionNotice(cut(heading + "\n" + tr("Open Termux to read the plan.")), Buttons.NO);
        }
        if (question.dangerous() || !cut(whole).equals(whole)) {
            String why = question.dangerous()
                    ? tr("This is dangerous. Open Termux to approve it.")
                    : tr("This is too long to show here. Open Termux to approve it.");
            return new QuestionNotice(cut(heading + "\n" + why + "\n" + subject(question)), Buttons.NO);
        }
        return new QuestionNotice(whole, Buttons.YES_AND_NO);
    }

    boolean offersYes() {
        return buttons == Buttons.YES_AND_NO;
    }

    boolean offersNo() {
        return buttons != Buttons.NONE;
    }

    /** Only letters, digits and a few harmless marks, since a label is an argument of a shell script. */
    static String label(String text, int cells) {
        String plain = text.replaceAll("[^\\p{L}\\p{N}._+-]+", " ").strip();
        return plain.substring(0, Cells.fit(plain, 0, cells));
    }

    /** Of a diff, the lines that it leaves as they are take room and say little. */
    private static String subject(Question question) {
        if (!(question.preview() instanceof Preview.Diff diff)) {
            return Sanitizer.escaped(question.preview().text(UserLanguage.current()))
                    .stripTrailing();
        }
        List<Object> lines = new ArrayList<>(diff.warnings());
        for (Preview.File file : diff.files()) {
            lines.add(tr(file.heading()));
            file.hunks()
                    .forEach(hunk -> hunk.lines().stream()
                            .filter(line -> !line.startsWith(" "))
                            .forEach(lines::add));
            lines.addAll(List.of(file.warning(), file.note()));
        }
        lines.addAll(diff.notes());
        return Sanitizer.escaped(tr(Phrase.join("\n", lines)));
    }

    private static String oneLine(String text) {
        return Sanitizer.escaped(text).replace("\n", "\\n");
    }

    /** The start of {@code text} that fits, or {@code text} itself. */
    static String cut(String text) {
        int rows = 0;
        for (int at = 0; at < text.length(); ) {
            int lineEnd = text.indexOf('\n', at) < 0 ? text.length() : text.indexOf('\n', at);
            if (++rows > MAX_ROWS) {
                return text.substring(0, at).stripTrailing() + "…";
            }
            int rowEnd = Math.min(lineEnd, Cells.fit(text, at, ROW_CELLS));
            at = rowEnd == lineEnd ? lineEnd + 1 : rowEnd;
        }
        return text;
    }
}
