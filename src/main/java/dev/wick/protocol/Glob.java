package dev.wick.protocol;

import java.util.HexFormat;

/**
 * A path pattern as git reads it: {@code *}, {@code ?} and {@code [a-z]} stay within a name, and {@code **} as a whole
 * name spans folders. Matching takes time proportional to pattern times path, whatever they are.
 */
public final class Glob {
    private static final String ANY_FOLDERS = "**";

    private final String[] names;

    public Glob(String pattern) {
        this.names = pattern.split("/", -1);
    }

    /** {@code path} has "/" between its names. */
    public boolean matches(String path) {
        if (names.length == 1 && !names[0].equals(ANY_FOLDERS)) {
            return path.indexOf('/') < 0 && nameMatches(names[0], path);
        }
        String[] parts = path.split("/", -1);
        int name = 0;
        int part = 0;
        int retryName = -1;
        int retryPart = 0;
        while (part < parts.length) {
            if (name < names.length && names[name].equals(ANY_FOLDERS)) {
                if (++name == names.length) {
                    return true;
                }
                retryName = name;
                retryPart = part;
            } else if (name < names.length && nameMatches(names[name], parts[part])) {
                name++;
                part++;
            } else if (retryName >= 0) {
                name = retryName;
                part = ++retryPart;
            } else {
                return false;
            }
        }
        return name == names.length;
    }

    /** Matches any text, slashes included. */
    public static boolean nameMatches(String pattern, String text) {
        int p = 0;
        int t = 0;
        int retryP = -1;
        int retryT = 0;
        while (t < text.length()) {
            int c = text.codePointAt(t);
            int next = p < pattern.length() && pattern.charAt(p) != '*' ? afterMatch(pattern, p, c) : -1;
            if (p < pattern.length() && pattern.charAt(p) == '*') {
                retryP = ++p;
                retryT = t;
            } else if (next >= 0) {
                p = next;
                t += Character.charCount(c);
            } else if (retryP >= 0) {
                p = retryP;
                t = ++retryT;
            } else {
                return false;
            }
        }
        while (p < pattern.length() && pattern.charAt(p) == '*') {
            p++;
        }
        return p == pattern.length();
    }

    /** A pattern that matches only {@code text}. */
    public static String quote(String text) {
        return text.replaceAll("[*?\\[\\\\]", "\\\\$0");
    }

    /** Where the pattern goes on if its element at {@code p} matches {@code c}; otherwise -1. */
    private static int afterMatch(String pattern, int p, int c) {
        int element = pattern.codePointAt(p);
        if (element == '[') {
            return afterClass(pattern, p + 1, c);
        }
        if (element == '\\') {
            return p + 1 < pattern.length() && pattern.codePointAt(p + 1) == c ? p + 1 + Character.charCount(c) : -1;
        }
        return element == '?' || element == c ? p + Character.charCount(element) : -1;
    }

    private static int afterClass(String pattern, int start, int c) {
        boolean negated = pattern.startsWith("!", start) || pattern.startsWith("^", start);
        int first = negated ? start + 1 : start;
        boolean found = false;
        for (int i = first; i < pattern.length(); i++) {
            int namedEnd = pattern.startsWith("[:", i) ? pattern.indexOf(":]", i + 2) : -1;
            if (pattern.charAt(i) == ']' && i > first) {
                return found != negated ? i + 1 : -1;
            }
            if (namedEnd > 0) {
                found |= isIn(pattern.substring(i + 2, namedEnd), c);
                i = namedEnd + 1;
            } else {
                i += pattern.charAt(i) == '\\' && i + 1 < pattern.length() ? 1 : 0;
                boolean range =
                        i + 2 < pattern.length() && pattern.charAt(i + 1) == '-' && pattern.charAt(i + 2) != ']';
                found |= c == pattern.charAt(i) || (range && c > pattern.charAt(i) && c <= pattern.charAt(i + 2));
                i += range ? 2 : 0;
            }
        }
        return -1;
    }

    private static boolean isIn(String className, int c) {
        return c < 0x80
                && switch (className) {
                    case "alpha" -> Character.isLetter(c);
                    case "digit" -> Character.isDigit(c);
                    case "alnum" -> Character.isLetterOrDigit(c);
                    case "upper" -> Character.isUpperCase(c);
                    case "lower" -> Character.isLowerCase(c);
                    case "space", "blank" -> Character.isWhitespace(c);
                    case "xdigit" -> HexFormat.isHexDigit(c);
                    case "punct" -> c > ' ' && c < 0x7F && !Character.isLetterOrDigit(c);
                    default -> false;
                };
    }
}
