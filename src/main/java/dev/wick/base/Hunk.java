package dev.wick.base;

import java.util.List;

/**
 * One hunk of a unified diff. Lines are counted from 1.
 *
 * @param lines each starts with a space, "+" or "-", or with "\" for a remark on the line above
 */
public record Hunk(int oldStart, int oldCount, int newStart, int newCount, List<String> lines) {
    public static String unified(List<Hunk> hunks) {
        StringBuilder text = new StringBuilder();
        for (Hunk hunk : hunks) {
            text.append(hunk.header());
            hunk.lines.forEach(line -> text.append(line).append('\n'));
        }
        return text.toString();
    }

    public String header() {
        return "@@ -" + oldStart + "," + oldCount + " +" + newStart + "," + newCount + " @@\n";
    }
}
