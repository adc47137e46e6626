package dev.wick.policy.shell;

import dev.wick.policy.rule.Places;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * One simple command of a line, wherever in the line it is nested.
 *
 * @param words empty if it is only assignments or redirections
 * @param assigned the variables that it sets
 * @param inputs the here-documents and here-strings that it is fed
 * @param input a reference to what it reads: an earlier command's output, or else {@link #UNPIPED}
 * @param wrapped whether another program starts it, rather than the line's own shell
 */
public record Invocation(
        List<Word> words,
        List<String> assigned,
        List<Word> reads,
        List<Word> writes,
        List<String> inputs,
        String input,
        boolean wrapped) {
    static final String UNPIPED = Word.reference(Variables.INPUT);

    /** The program's name without its folder, or "". It is in lower case, because some file systems ignore case. */
    public String program() {
        return words.isEmpty() ? "" : Places.nameOf(words.get(0).text()).toLowerCase(Locale.ROOT);
    }

    public boolean piped() {
        return !input.equals(UNPIPED);
    }

    public List<String> texts() {
        return words.stream().map(Word::text).toList();
    }

    public List<Word> arguments() {
        return words.isEmpty() ? words : words.subList(1, words.size());
    }

    public List<String> argumentTexts() {
        return arguments().stream().map(Word::text).toList();
    }

    public String text() {
        return String.join(" ", texts());
    }

    /** Whether the name is looked up in PATH or is in a system folder, and so is the program that it seems. */
    public boolean isSystemProgram() {
        return !words.isEmpty()
                && words.get(0).isLiteral()
                && Stream.of("", "/bin/", "/usr/bin/", "/data/data/com.termux/files/usr/bin/")
                        .anyMatch(folder -> words.get(0).text().equals(folder + program()));
    }

    /** Variables such as PATH or LD_PRELOAD change what a program is. By convention, lower-case ones mean nothing to any. */
    public boolean hasPlainEnvironment() {
        return assigned.stream().allMatch(name -> name.matches("[a-z][a-z0-9]*|LANG|LC_[A-Z]+|TZ|NO_COLOR|CI"));
    }

    public Invocation withWords(List<Word> others) {
        return new Invocation(others, assigned, reads, writes, inputs, input, wrapped);
    }

    /** The command that this one starts. */
    Invocation starting(List<Word> inner, List<String> variables) {
        return new Invocation(
                inner,
                Stream.concat(assigned.stream(), variables.stream()).toList(),
                List.of(),
                List.of(),
                inputs,
                input,
                true);
    }
}
