package dev.wick.tool.file;

import dev.wick.base.Cancellation;
import dev.wick.os.file.TextFile;
import dev.wick.tool.Slips;
import dev.wick.tool.ToolException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the chunks of a patch in one file's text, and works out their changes. Kept lines keep their bytes. */
final class ChunkSearch {
    /** Ever looser ways to compare lines. */
    private static final List<UnaryOperator<String>> SPELLINGS = List.of(
            line -> line,
            String::stripTrailing,
            String::strip,
            line -> Slips.asItLooks(line).strip());

    private final FileDraft draft;
    private final String text;
    /** Where each line starts, and then the end of the text. */
    private final int[] starts;

    private final List<TextFile.Change> changes = new ArrayList<>();
    /** The line at which the next search starts. */
    private int from;

    private ChunkSearch(FileDraft draft) throws ToolException {
        this.draft = draft;
        this.text = draft.text();
        IntPredicate startsLine = at -> at == 0 || at == text.length() || text.charAt(at - 1) == '\n';
        this.starts = new int
                [(int) IntStream.rangeClosed(0, text.length())
                        .filter(startsLine)
                        .count()];
        for (int at = 0, line = 0; at <= text.length(); at++) {
            if (startsLine.test(at)) {
                starts[line++] = at;
            }
        }
    }

    static void apply(List<Patch.Chunk> chunks, FileDraft draft, Cancellation cancellation) throws ToolException {
        ChunkSearch search = new ChunkSearch(draft);
        for (Patch.Chunk chunk : chunks) {
            if (cancellation.isCancelled()) {
                throw new ToolException("Interrupted by the user.");
            }
            search.add(chunk);
        }
        search.changes.sort(Comparator.comparingInt(TextFile.Change::start).thenComparingInt(TextFile.Change::end));
        for (int i = 1; i < search.changes.size(); i++) {
            if (search.changes.get(i).start() < search.changes.get(i - 1).end()) {
                throw new ToolException(
                        "Two chunks change the same lines of " + draft.target().name() + ". Join them into one.");
            }
        }
        draft.apply(WholeLines.keepingEnd(search.text, search.changes));
    }

    private void add(Patch.Chunk chunk) throws ToolException {
        if (!chunk.anchor().isEmpty()) {
            passAnchor(chunk);
        }
        List<String> old = chunk.before();
        if (old.isEmpty()) {
            if (!chunk.lines().isEmpty()) {
                changes.add(new TextFile.Change(text.length(), text.length(), String.join("\n", chunk.after()) + "\n"));
            }
            return;
        }
        int line = find(old, chunk.atEnd() ? Math.max(from, lineCount() - old.size()) : from);
        if (line < 0 && !chunk.atEnd() && chunk.anchor().isEmpty()) {
            int earlier = find(old, 0); // out of order, which is safe if there is no other such place
            line = earlier >= 0 && find(old, earlier + 1) < 0 ? earlier : -1;
        }
        if (line < 0) {
            throw new ToolException(
                    "The lines of a chunk are not in " + draft.target().name() + (from > 0 ? " after line " + from : "")
                            + ". " + MatchHints.forAbsent(text, String.join("\n", old)));
        }
        replace(chunk, line);
        from = line + old.size();
    }

    /** The anchor may be the start of a line, and may be repeated as the chunk's first line. */
    private void passAnchor(Patch.Chunk chunk) throws ToolException {
        int line = find(List.of(chunk.anchor()), from);
        for (int at = from; line < 0 && at < lineCount(); at++) {
            line = line(at).strip().startsWith(chunk.anchor()) ? at : -1;
        }
        if (line < 0 && from > 0 && find(List.of(chunk.anchor()), 0) >= 0) {
            return; // a second chunk in the same function
        }
        if (line < 0) {
            throw new ToolException("The line after @@ is not in "
                    + draft.target().name() + ". " + MatchHints.forAbsent(text, chunk.anchor()));
        }
        boolean repeated = !chunk.before().isEmpty()
                && chunk.before().get(0).strip().equals(line(line).strip());
        from = repeated ? line : line + 1;
    }

    private void replace(Patch.Chunk chunk, int first) {
        List<String> old = chunk.before();
        List<String> real =
                IntStream.range(first, first + old.size()).mapToObj(this::line).toList();

        if (!real.equals(old)) {
            draft.note(
                    "The patch's old lines differed in white space or punctuation; the file's own indentation was kept.");
        }
        Indentation indentation = new Indentation(filled(old, old), filled(real, old), chunk.after(), text);
        int line = first;
        int runStart = first;
        StringBuilder added = new StringBuilder();
        for (String row : Stream.concat(chunk.lines().stream(), Stream.of(" ")).toList()) {
            if (row.startsWith("+")) {
                added.append(indentation.fit(row.substring(1), runStart - first))
                        .append('\n');
            } else if (row.startsWith("-")) {
                line++;
            } else {
                if (line > runStart || !added.isEmpty()) {
                    changes.add(new TextFile.Change(starts[runStart], starts[line], added.toString()));
                }
                added.setLength(0);
                runStart = ++line;
            }
        }
    }

    /** Those of {@code lines} whose counterpart in {@code old} is not blank. */
    private static List<String> filled(List<String> lines, List<String> old) {
        return IntStream.range(0, old.size())
                .filter(i -> !old.get(i).isBlank())
                .mapToObj(lines::get)
                .toList();
    }

    /** The first line from {@code start} on where {@code wanted} matches, in the strictest spelling that has one; or -1. */
    private int find(List<String> wanted, int start) {
        for (UnaryOperator<String> spelling : SPELLINGS) {
            List<String> spelled = wanted.stream().map(spelling).toList();
            int[] borders = borders(spelled);
            for (int line = start, matched = 0; line < lineCount(); line++) {
                matched = advance(spelled, borders, matched, spelling.apply(line(line)));
                if (matched == spelled.size()) {
                    return line + 1 - matched;
                }
            }
        }
        return -1;
    }

    /** The table of Knuth, Morris and Pratt, with which a file of equal lines is still read only once. */
    private static int[] borders(List<String> wanted) {
        int[] borders = new int[wanted.size()];
        for (int i = 1; i < borders.length; i++) {
            borders[i] = advance(wanted, borders, borders[i - 1], wanted.get(i));
        }
        return borders;
    }

    private static int advance(List<String> wanted, int[] borders, int matched, String line) {
        int length = matched;
        while (length > 0 && !wanted.get(length).equals(line)) {
            length = borders[length - 1];
        }
        return wanted.get(length).equals(line) ? length + 1 : 0;
    }

    private int lineCount() {
        return starts.length - 1;
    }

    private String line(int number) {
        int end = starts[number + 1];
        return text.substring(starts[number], text.charAt(end - 1) == '\n' ? end - 1 : end);
    }
}
