package dev.wick.text;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Cuts streaming Markdown into chunks that parse on their own: at block ends, and inside very long blocks. */
final class GrowingMarkdown extends GrowingText {
    private static final int LONG_CHUNK_LINES = 64;
    private static final Pattern LIST_ITEM = Pattern.compile("([-*+]|\\d{1,9}[.)])\\s");
    private static final Pattern FENCE = Pattern.compile("\\s*(?:[-*+] +|\\d{1,9}[.)] +)?(`{3,}(?!.*`)|~{3,})");
    private static final Pattern TABLE_RULE = Pattern.compile("[\\s|:]*-[-\\s|:]*");

    /** What the next chunk needs in front to parse as a continuation: an opening fence, or a table's head. */
    private String carried = "";

    private boolean carriesFence;
    private boolean needsGap;
    private int codeBlocks;

    GrowingMarkdown(int width) {
        super(width);
    }

    @Override
    int settle(String text, int from, List<Line> out) {
        int start = from;
        for (Cut cut = nextCut(text, start); cut != null; cut = nextCut(text, start)) {
            Markdown markdown = new Markdown(codeBlocks, carriesFence);
            List<Line> chunk = render(markdown, text.substring(start, cut.offset()));
            out.addAll(chunk);
            codeBlocks = markdown.codeBlocks();
            needsGap = cut.gap() && (needsGap || !chunk.isEmpty());
            carried = cut.carried();
            carriesFence = FENCE.matcher(carried).lookingAt();
            start = cut.offset();
        }
        return start;
    }

    @Override
    List<Line> draft(String rest) {
        return render(new Markdown(codeBlocks, carriesFence), rest);
    }

    private List<Line> render(Markdown markdown, String source) {
        List<Line> lines = new ArrayList<>(markdown.render(carried + source, width()));
        if (needsGap && !lines.isEmpty()) {
            lines.add(0, Line.EMPTY);
        }
        return lines;
    }

    private record Cut(int offset, boolean gap, String carried) {}

    /** The first place after {@code from} where the chunk may end. Only whole lines are judged. */
    private @Nullable Cut nextCut(String text, int from) {
        String fence = carriesFence ? carried : "";
        String tableHead = carriesFence ? "" : carried;
        String previous = "\n";
        boolean inList = false;
        int count = 0;
        for (int at = from, end = text.indexOf('\n', at);
                end >= 0;
                at = end + 1, end = text.indexOf('\n', at), count++) {
            String line = text.substring(at, end + 1);
            boolean isLong = count >= LONG_CHUNK_LINES;
            if (!fence.isEmpty()) {
                if (closes(fence, line)) {
                    fence = "";
                } else if (isLong && "`~".indexOf(fence.charAt(0)) >= 0) {
                    return new Cut(at, false, fence);
                }
            } else {
                boolean item = LIST_ITEM.matcher(line).lookingAt();
                boolean startsBlock = previous.isBlank() && !(item && inList);
                if (count > 0 && !Character.isWhitespace(line.charAt(0)) && (startsBlock || isLong)) {
                    return new Cut(at, startsBlock || !tableHead.isEmpty(), startsBlock ? "" : tableHead);
                }
                inList |= item;
                fence = FENCE.matcher(line).lookingAt() ? line : "";
                tableHead = line.contains("|") && TABLE_RULE.matcher(line).matches() ? previous + line : tableHead;
            }
            previous = line;
        }
        return null;
    }

    private static boolean closes(String opening, String line) {
        Matcher fence = FENCE.matcher(opening);
        String marks = line.strip();
        return fence.lookingAt()
                && marks.startsWith(fence.group(1))
                && marks.chars().allMatch(c -> c == marks.charAt(0));
    }
}
