package dev.wick.policy.shell;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The characters of a command line, read as words. Commands nested in a word go back to the parser. */
final class ShellScanner {
    /** The line is not valid shell, or is beyond this parser. */
    static final class Unreadable extends Exception {
        private static final long serialVersionUID = 1L;
    }

    /** What the scanner needs from the parser. */
    interface Nested {
        /** Parses commands from the scanner's position, through the closing parenthesis. Returns a reference to their output. */
        String commandsToParenthesis() throws Unreadable;

        /** Returns a reference to their output. */
        String commandsIn(String text) throws Unreadable;

        Variables variables();

        /** The line does something whose effect cannot be told from its text. */
        void obscure();
    }

    private static final String WORD_ENDS = " \t\n;&|()<>";
    private static final Pattern VARIABLE = Pattern.compile("\\$([A-Za-z_]\\w*|[0-9@*#?$!-])");
    /** Bash expands a tilde in any word that looks like an assignment. */
    private static final Pattern TILDE_IN_VALUE = Pattern.compile("(?s)[A-Za-z_]\\w*\\+?=(.*:)?~.*");

    private final Nested nested;
    private final ShellLimits limits;
    private String text;
    private int at;
    /** How far {@link #joinLines} has looked. */
    private int joinedTo;

    private boolean computed;

    ShellScanner(String text, Nested nested, ShellLimits limits) {
        limits.countText(text);
        this.text = text;
        this.nested = nested;
        this.limits = limits;
    }

    boolean atEnd() {
        return at >= text.length();
    }

    int position() {
        return at;
    }

    String since(int start) {
        return text.substring(start, Math.min(at, text.length()));
    }

    boolean sees(String token) {
        return text.startsWith(token, at);
    }

    boolean sees(Pattern pattern) {
        return pattern.matcher(text)
                .region(Math.min(at, text.length()), text.length())
                .lookingAt();
    }

    boolean take(String token) {
        boolean found = sees(token);
        at += found ? token.length() : 0;
        return found;
    }

    /** Takes a match at the present position, or returns "". */
    String take(Pattern pattern) {
        Matcher matcher = pattern.matcher(text).region(Math.min(at, text.length()), text.length());
        String found = matcher.lookingAt() ? matcher.group() : "";
        at += found.length();
        return found;
    }

    void skipBlanks() {
        boolean skipped = true;
        while (skipped) {
            skipped = take(" ") || take("\t") || take("\\\n");
        }
        if (sees("#")) {
            at = endOfLine();
        }
        joinLines();
    }

    String restOfLine() {
        String line = text.substring(at, endOfLine());
        at += line.length() + 1;
        return line;
    }

    Word word() throws Unreadable {
        StringBuilder value = new StringBuilder();
        StringBuilder unquoted = new StringBuilder();
        boolean outerComputed = computed;
        computed = false;
        int start = at;
        boolean splits = false;
        while (!atEnd() && (WORD_ENDS.indexOf(text.charAt(at)) < 0 || sees("<(") || sees(">("))) {
            if (quotedPart(value)) {
                continue;
            }
            if (expansion(value)) {
                splits = true;
            } else {
                unquoted.append(text.charAt(at));
                value.append(text.charAt(at++));
            }
        }
        if (at == start) {
            throw new Unreadable();
        }
        String bare = unquoted.toString();
        int brace = bare.indexOf('{');
        boolean braces = brace >= 0
                && bare.lastIndexOf('}') > brace
                && (bare.indexOf(',', brace) > 0 || bare.indexOf("..", brace) > 0);
        boolean glob = wildcardsIn(bare) > 0 && !bare.equals("[") && !bare.equals("[[");
        // A quoted "~" or wildcard is plain text, which the word's value cannot tell from a live one.
        boolean ambiguous = (glob && (wildcardsIn(bare) != wildcardsIn(value.toString()) || value.indexOf("\\") >= 0))
                || (value.indexOf("~") == 0
                        && !text.startsWith("~/", start)
                        && !since(start).equals("~"))
                || TILDE_IN_VALUE.matcher(bare).matches();
        Word word = new Word(
                value.toString(),
                computed || braces || ambiguous,
                glob,
                splits || braces,
                braces && Braces.areSimple(since(start)));
        computed = outerComputed;
        return word;
    }

    /** Reads text in which only expansions and backslashes are special, up to {@code closer}, or to the end if that is "". */
    void expandingText(StringBuilder value, String closer) throws Unreadable {
        while (closer.isEmpty() ? !atEnd() : !take(closer)) {
            if (atEnd()) {
                throw new Unreadable();
            }
            if (sees("\\") && at + 1 < text.length() && "$`\"\\\n".indexOf(text.charAt(at + 1)) >= 0) {
                value.append(text.charAt(at + 1) == '\n' ? "" : text.charAt(at + 1));
                at += 2;
            } else if (sees("<(") || sees(">(") || !expansion(value)) {
                value.append(text.charAt(at++));
            }
        }
    }

    /** Reads to the {@code close} that balances an opening already taken, and returns what is between. */
    String balanced(char open, char close) throws Unreadable {
        int start = at;
        limits.enterLevel();
        for (int level = 1; level > 0; ) {
            if (atEnd()) {
                throw new Unreadable();
            }
            if (!quotedPart(new StringBuilder()) && !expansion(new StringBuilder())) {
                char c = text.charAt(at++);
                if (c == open) {
                    level++;
                } else if (c == close) {
                    level--;
                }
            }
        }
        limits.leaveLevel();
        return text.substring(start, at - 1);
    }

    private boolean quotedPart(StringBuilder value) throws Unreadable {
        if (take("\\")) {
            computed |= atEnd(); // bash keeps or drops a final backslash, by what came before

            value.append(atEnd() ? "\\" : sees("\n") ? "" : text.charAt(at));
            at++;
        } else if (take("'")) {
            value.append(until('\'', false));
        } else if (take("$'")) {
            String content = until('\'', true);
            computed |= content.contains("\\");
            value.append(content.contains("\\") ? content.replace("\\n", "\n").replace("\\", Word.UNKNOWN) : content);
        } else if (take("\"") || take("$\"")) {
            expandingText(value, "\"");
        } else {
            return false;
        }
        return true;
    }

    private boolean expansion(StringBuilder value) throws Unreadable {
        if (sees("$")) {
            joinLines();
        }
        Variables variables = nested.variables();
        if (take("`")) {
            value.append(nested.commandsIn(until('`', true).replaceAll("\\\\([`$\\\\])", "$1")));
        } else if (take("$((")) {
            arithmetic();
            value.append(variables.number());
        } else if (take("$(")) {
            value.append(nested.commandsToParenthesis());
        } else if (take("<(") || take(">(")) {
            variables.bind(Variables.INPUT, List.of(Word.quoted(nested.commandsToParenthesis())));
            value.append(variables.number()); // the path of a pipe
        } else if (take("$[")) {
            balanced('[', ']');
            nested.obscure();
            value.append(variables.number());
        } else if (take("${")) {
            String parameter = balanced('{', '}');
            // Any operator may assign, or evaluate a variable's content as code.
            if (!parameter.matches("\\w+")) {
                nested.obscure();
            }
            value.append(variables.referenceTo(parameter));
        } else {
            String variable = take(VARIABLE);
            if (variable.isEmpty()) {
                return false;
            }
            value.append(variables.referenceTo(variable.substring(1)));
        }
        computed = true;
        return true;
    }

    /** Follows "((". If the parentheses do not close together, they were two subshells after all. */
    void arithmetic() throws Unreadable {
        String content = balanced('(', ')');
        if (!take(")")) {
            nested.commandsIn(content);
            nested.commandsToParenthesis();
        } else if (!content.matches("[\\d\\s+*/%()-]*")) {
            nested.obscure();
        }
    }

    /**
     * The shell drops a backslash and line end before it looks for operators and keywords, so they may stand inside one.
     * This drops those ahead, as far as it is sure that no quote, comment or here-document has begun.
     */
    private void joinLines() {
        if (at < joinedTo || atEnd()) {
            return;
        }
        int end = at;
        while (end < text.length() && (" \t\n'\"`#\\".indexOf(text.charAt(end)) < 0 || text.startsWith("\\\n", end))) {
            end += text.charAt(end) == '\\' ? 2 : 1;
        }
        String joined = text.substring(at, end).replace("\\\n", "");
        if (joined.length() < end - at) {
            text = text.substring(0, at) + joined + text.substring(end);
        }
        joinedTo = at + joined.length();
    }

    private String until(char closer, boolean backslashEscapes) throws Unreadable {
        int start = at;
        while (at < text.length() && text.charAt(at) != closer) {
            at += backslashEscapes && text.charAt(at) == '\\' ? 2 : 1;
        }
        if (atEnd()) {
            throw new Unreadable();
        }
        return text.substring(start, at++);
    }

    private int endOfLine() {
        return text.indexOf('\n', at) < 0 ? text.length() : text.indexOf('\n', at);
    }

    private static long wildcardsIn(String text) {
        return text.chars().filter(c -> c == '*' || c == '?' || c == '[').count();
    }
}
