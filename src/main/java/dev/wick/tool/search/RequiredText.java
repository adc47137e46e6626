package dev.wick.tool.search;

import java.util.ArrayList;
import java.util.List;

/** Finds, for each alternative of a valid RE2 pattern, the longest plain text that any match of it must hold. */
final class RequiredText {
    private RequiredText() {}

    /** Empty if some alternative has none, or the pattern uses syntax that this does not follow. */
    static List<String> of(String pattern) {
        if (pattern.matches("(?s).*(\\(\\?[a-zA-OQ-Z-]|\\\\[QxpP0-9]|\\[:).*")) {
            return List.of();
        }
        List<String> needles = new ArrayList<>();
        StringBuilder run = new StringBuilder();
        String best = "";
        int depth = 0;
        for (int at = 0; at <= pattern.length(); at++) {
            char c = at == pattern.length() ? '|' : pattern.charAt(at);
            boolean escaped = c == '\\';
            c = escaped ? pattern.charAt(++at) : c;
            if (depth == 0
                    && !Character.isSurrogate(c)
                    && (escaped ? !Character.isLetter(c) : "|()[{*+?.^$".indexOf(c) < 0)) {
                run.append(c);
                continue;
            }
            if (!escaped && "*?{".indexOf(c) >= 0) {
                run.setLength(Math.max(0, run.length() - 1));
            } // the character before it is optional
            if (!escaped && c == '+' && at + 1 < pattern.length() && pattern.charAt(at + 1) == '*') {
                run.setLength(0);
            }
            best = run.length() > best.length() ? run.toString() : best;
            run.setLength(0);
            if (escaped) {
                continue;
            }
            depth += c == '(' ? 1 : c == ')' ? -1 : 0;
            at = c == '[' ? endOfClass(pattern, at) : c == '{' ? endOfCount(pattern, at) : at;
            if (c == '|' && depth == 0) {
                needles.add(best);
                best = "";
            }
        }
        return needles.contains("") ? List.of() : needles;
    }

    private static int endOfClass(String pattern, int open) {
        int at = open + (pattern.startsWith("^", open + 1) ? 2 : 1);
        do {
            at += pattern.charAt(at) == '\\' ? 2 : 1;
        } while (pattern.charAt(at) != ']');
        return at;
    }

    private static int endOfCount(String pattern, int open) {
        int at = open;
        while (at + 1 < pattern.length() && "0123456789,".indexOf(pattern.charAt(at + 1)) >= 0) {
            at++;
        }
        return pattern.startsWith("}", at + 1) ? at + 1 : at;
    }
}
