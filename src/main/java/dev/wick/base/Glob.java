package dev.wick.base;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A path pattern as git reads it: {@code *}, {@code ?} and {@code [a-z]} stay within a name, and {@code **} as a whole
 * name spans folders. Matching takes time proportional to pattern times path, whatever they are.
 */
public final class Glob {
    public static final int MAX_ALTERNATIVES = 64;

    private static final String ANY_FOLDERS = "**";
    private static final Map<String, String> NAMED_CLASSES = Map.ofEntries(
            Map.entry("alnum", "[a-zA-Z0-9]"),
            Map.entry("alpha", "[a-zA-Z]"),
            Map.entry("blank", "[ \t]"),
            Map.entry("cntrl", "[\0-\37\177]"),
            Map.entry("digit", "[0-9]"),
            Map.entry("graph", "[\\!-~]"),
            Map.entry("lower", "[a-z]"),
            Map.entry("print", "[ -~]"),
            Map.entry("punct", "[:-@!-/[-`{-~]"),
            Map.entry("space", "[ \t\n\r]"),
            Map.entry("upper", "[A-Z]"),
            Map.entry("xdigit", "[0-9a-fA-F]"));

    /** Where a class such as {@code [a-z]} ends, and whether it has the character asked about. */
    private record CharacterClass(int end, boolean matches) {}

    private final String[] names;

    public Glob(String pattern) {
        this.names = namesIn(pattern).stream()
                .map(name -> isAnyFolders(name) ? ANY_FOLDERS : name)
                .toArray(String[]::new);
    }

    /** Whether {@code pattern} matches only itself. */
    public static boolean isPlain(String pattern) {
        return pattern.chars().noneMatch(c -> c == '*' || c == '?' || c == '[' || c == '\\');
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
                retryT += Character.charCount(text.codePointAt(retryT));
                t = retryT;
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

    private static boolean isAnyFolders(String name) {
        return name.startsWith(ANY_FOLDERS) && name.replace("*", "").isEmpty();
    }

    /** A slash parts names even after a backslash, but not inside a class. */
    private static List<String> namesIn(String pattern) {
        List<String> names = new ArrayList<>();
        int start = 0;
        for (int at = 0; at < pattern.length(); ) {
            char c = pattern.charAt(at);
            int length = c == '\\' ? 2 : 1;
            int next = c == '[' ? readClass(pattern, at + 1, 0).end() : at + length;
            if (c == '/' || pattern.startsWith("\\/", at)) {
                String name = pattern.substring(start, at);
                // Before an escaped slash, git takes the stars for at least one folder.
                names.addAll(c == '\\' && isAnyFolders(name) ? List.of("*", name) : List.of(name));
                start = next;
            }
            at = next;
        }
        names.add(pattern.substring(start));
        return names;
    }

    /** Where the pattern goes on if its element at {@code p} matches {@code c}; otherwise -1. */
    private static int afterMatch(String pattern, int p, int c) {
        int element = pattern.codePointAt(p);
        if (element == '[') {
            CharacterClass found = readClass(pattern, p + 1, c);
            return found.matches() ? found.end() : -1;
        }
        if (element == '\\') {
            return p + 1 < pattern.length() && pattern.codePointAt(p + 1) == c ? p + 1 + Character.charCount(c) : -1;
        }
        return element == '?' || element == c ? p + Character.charCount(element) : -1;
    }

    /** One that is never closed, or names an unknown class, takes the rest of the pattern and matches nothing. */
    private static CharacterClass readClass(String pattern, int start, int c) {
        boolean negated = pattern.startsWith("!", start) || pattern.startsWith("^", start);
        int first = negated ? start + 1 : start;
        boolean found = false;
        int rangeStart = -1;
        int close = pattern.indexOf(']', first + 1);
        for (int at = first; close >= 0; close = at > close ? pattern.indexOf(']', at) : close) {
            if (at == close) {
                return new CharacterClass(close + 1, found != negated);
            }
            if (pattern.startsWith("[:", at) && close > at + 2 && pattern.charAt(close - 1) == ':') {
                String members = NAMED_CLASSES.get(pattern.substring(at + 2, close - 1));
                if (members == null) {
                    break;
                }
                found |= readClass(members, 1, c).matches();
                rangeStart = -1;
                at = close + 1;
            } else {
                boolean endsRange = pattern.charAt(at) == '-' && rangeStart >= 0 && at + 1 < close;
                at += endsRange ? 1 : 0;
                at += pattern.charAt(at) == '\\' ? 1 : 0;
                int member = pattern.codePointAt(at);
                found |= endsRange ? c >= rangeStart && c <= member : c == member;
                rangeStart = endsRange ? -1 : member;
                at += Character.charCount(member);
            }
        }
        return new CharacterClass(pattern.length(), false);
    }

    /** The patterns that braces such as {@code *.{ts,tsx}} stand for. Empty if there are too many. */
    public static Optional<List<String>> alternatives(String pattern) {
        Pattern innermost = Pattern.compile("\\{([^{}]*,[^{}]*)}");
        Deque<String> open = new ArrayDeque<>(List.of(pattern));
        List<String> done = new ArrayList<>();
        while (!open.isEmpty()) {
            String glob = open.pop();
            Matcher braces = innermost.matcher(glob);
            if (braces.find()) {
                for (String choice : braces.group(1).split(",", -1)) {
                    open.add(glob.substring(0, braces.start()) + choice + glob.substring(braces.end()));
                }
            } else {
                done.add(glob);
            }
            if (open.size() + done.size() > MAX_ALTERNATIVES) {
                return Optional.empty();
            }
        }
        return Optional.of(done);
    }
}
