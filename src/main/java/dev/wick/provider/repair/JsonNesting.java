package dev.wick.provider.repair;

/** Follows the strings and brackets of JSON text as it comes, to tell where an object ends. It checks nothing else. */
final class JsonNesting {
    private int depth;
    private boolean inString;
    private boolean escaped;
    private char last;

    /** The position after the object that starts at {@code start}, or -1 if it never ends. */
    static int endOfObject(String text, int start) {
        JsonNesting nesting = new JsonNesting();
        for (int i = start; i < text.length(); i++) {
            nesting.accept(text.charAt(i));
            if (nesting.isWhole()) {
                return i + 1;
            }
        }
        return -1;
    }

    void accept(char c) {
        if (escaped) {
            escaped = false;
        } else if (c == '"') {
            inString = !inString;
        } else if (inString) {
            escaped = c == '\\';
        } else if (c == '{' || c == '[') {
            depth++;
        } else if (c == '}' || c == ']') {
            depth--;
        }
        if (!Character.isWhitespace(c)) {
            last = c;
        }
    }

    boolean isBlank() {
        return last == 0;
    }

    boolean isInString() {
        return inString;
    }

    boolean isWhole() {
        return depth == 0 && !inString && last == '}';
    }

    /** Whether an opening brace could come next. */
    boolean takesBrace() {
        return isBlank() || inString || ":[,".indexOf(last) >= 0;
    }
}
