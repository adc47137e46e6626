package dev.wick.tool.file;

import java.util.BitSet;

/** Finds a text by the method of Knuth, Morris and Pratt. {@link String#indexOf} takes the product of both lengths in a file of equal lines. */
final class Occurrences {
    private Occurrences() {}

    /** Where each match of {@code wanted}, which is not empty, starts. */
    static BitSet of(String text, String wanted, boolean mayOverlap) {
        int[] fallback = new int[wanted.length()];
        for (int at = 1, matched = 0; at < wanted.length(); at++) {
            matched = extended(matched, wanted.charAt(at), wanted, fallback);
            fallback[at] = matched;
        }
        BitSet starts = new BitSet();
        for (int at = 0, matched = 0; at < text.length(); at++) {
            matched = extended(matched, text.charAt(at), wanted, fallback);
            if (matched == wanted.length()) {
                starts.set(at + 1 - matched);
                matched = mayOverlap ? fallback[matched - 1] : 0;
            }
        }
        return starts;
    }

    /** How much of {@code wanted} matches after one more character. */
    private static int extended(int matched, char next, String wanted, int[] fallback) {
        int length = matched;
        while (length > 0 && wanted.charAt(length) != next) {
            length = fallback[length - 1];
        }
        return wanted.charAt(length) == next ? length + 1 : 0;
    }
}
