package dev.wick.policy.shell;

/** Bounds the stack and the time that one command line may take, across all the scripts nested in it. */
public final class ShellLimits {
    private static final int MAX_NESTING = 40;
    private static final int MAX_WRAPPERS = 12;
    private static final int MAX_COMMANDS = 2000;
    /** Nested text is read again at each level, and so counts again. */
    private static final int MAX_CHARACTERS = 2_000_000;
    /** A command counts once for each value of its variables, and for each folder that it may run in. */
    private static final int MAX_WORDS = 500_000;

    private static final int MAX_LOOKUPS = 200_000;

    /** The message names the limit, as something that the line has. */
    public static final class Exceeded extends RuntimeException {
        private static final long serialVersionUID = 1L;

        private Exceeded(int limit, String what) {
            super("over " + limit + " " + what);
        }
    }

    private int nesting;
    private int commands;
    private long characters;
    private long words;
    private int lookups;

    /** A parse that gave up half-way never left its levels. */
    void startScript() {
        nesting = 0;
    }

    void enterLevel() {
        require(++nesting, MAX_NESTING, "levels of nesting");
    }

    void leaveLevel() {
        nesting--;
    }

    void countText(String text) {
        characters += text.length();
        require(characters, MAX_CHARACTERS, "characters of nested text");
    }

    void countCommand(int wrappers) {
        require(wrappers, MAX_WRAPPERS, "commands that start one another");
        require(++commands, MAX_COMMANDS, "commands");
    }

    public void countWords(int count) {
        words += count;
        require(words, MAX_WORDS, "words once it is expanded");
    }

    public void countLookup() {
        require(++lookups, MAX_LOOKUPS, "paths");
    }

    private static void require(long count, int limit, String what) {
        if (count > limit) {
            throw new Exceeded(limit, what);
        }
    }
}
