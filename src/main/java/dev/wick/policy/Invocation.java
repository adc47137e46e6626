package dev.wick.policy;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;

/**
 * One simple command of a line, wherever in the line it is nested.
 *
 * @param words empty if it is only assignments or redirections
 * @param assigned the variables that it sets
 * @param inputs the here-documents and here-strings that it is fed
 * @param wrapped whether another program starts it, rather than the line's own shell
 */
record Invocation(
        List<Word> words,
        List<String> assigned,
        List<Word> reads,
        List<Word> writes,
        List<String> inputs,
        boolean piped,
        boolean wrapped) {
    /** The program's name without its folder, or "". */
    String program() {
        String name = words.isEmpty() ? "" : words.get(0).text();
        return name.substring(name.lastIndexOf('/') + 1);
    }

    List<Word> arguments() {
        return words.isEmpty() ? words : words.subList(1, words.size());
    }

    List<String> argumentTexts() {
        return arguments().stream().map(Word::text).toList();
    }

    String text() {
        return words.stream().map(Word::text).collect(joining(" "));
    }

    /** Whether the name is looked up in PATH or is in a system folder, and so is the program that it seems. */
    boolean isSystemProgram() {
        return !words.isEmpty()
                && words.get(0).isLiteral()
                && Stream.of("", "/bin/", "/usr/bin/", "/data/data/com.termux/files/usr/bin/")
                        .anyMatch(folder -> words.get(0).text().equals(folder + program()));
    }

    /** Variables such as PATH or LD_PRELOAD change what a program is. By convention, lower-case ones mean nothing to any. */
    boolean hasPlainEnvironment() {
        return assigned.stream().allMatch(name -> name.matches("[a-z][a-z0-9]*|LANG|LC_[A-Z]+|TZ|NO_COLOR|CI"));
    }

    Invocation withWords(List<Word> others) {
        return new Invocation(others, assigned, reads, writes, inputs, piped, wrapped);
    }

    /** The command that this one starts. */
    Invocation starting(List<Word> inner, List<String> variables) {
        return new Invocation(
                inner,
                Stream.concat(assigned.stream(), variables.stream()).toList(),
                List.of(),
                List.of(),
                inputs,
                piped,
                true);
    }
}
