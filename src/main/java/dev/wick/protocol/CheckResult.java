package dev.wick.protocol;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Phrase;
import java.util.ArrayList;
import java.util.List;

/**
 * What wick knows, without asking a model, of how a turn's work was checked.
 *
 * @param command the last test or build command, or "" if none ran
 * @param changedSince the files that changed after it began
 * @param testsEdited the tests, and the command's own files, that the turn changed
 * @param openItems those of the todo list that are not done
 * @param line as in {@link Event.CheckRan}
 */
public record CheckResult(
        String command,
        int exit,
        List<String> changedSince,
        List<String> testsEdited,
        List<String> openItems,
        String line) {

    private static final int NAMED = 4;

    /** One line of the result. The level is INFO for good news. */
    public record Finding(Event.Noticed.Level level, Phrase text) {
        public Phrase marked() {
            return Phrase.join("", List.of(mark(), text));
        }

        public String mark() {
            return switch (level) {
                case INFO -> "✓ ";
                case WARNING -> "! ";
                case ERROR -> "✗ ";
            };
        }
    }

    /** Whether a program ends like this when the reader of its output has gone, as in {@code npm test | head}. 120 is Python's. */
    public static boolean isCutOff(int exit) {
        return exit == 141 || exit == 120;
    }

    public boolean hasFailed() {
        return !command.isEmpty() && exit != 0;
    }

    /** Whether the command has passed on the files as they are now. */
    public boolean holds() {
        return !command.isEmpty() && exit == 0 && changedSince.isEmpty();
    }

    public List<Finding> findings() {
        List<Finding> findings = new ArrayList<>();
        if (command.isEmpty()) {
            findings.add(new Finding(Event.Noticed.Level.WARNING, phrase("no test or build was run")));
        } else if (exit == 0) {
            findings.add(new Finding(Event.Noticed.Level.INFO, phrase("{0} passed", shortCommand())));
        } else if (isCutOff(exit)) {
            findings.add(new Finding(Event.Noticed.Level.ERROR, phrase("{0} was cut off by its pipe", shortCommand())));
        } else {
            findings.add(new Finding(Event.Noticed.Level.ERROR, phrase("{0} failed (exit {1})", shortCommand(), exit)));
        }
        if (!changedSince.isEmpty()) {
            findings.add(new Finding(Event.Noticed.Level.WARNING, phrase("edited since: {0}", some(changedSince))));
        }
        if (!testsEdited.isEmpty()) {
            findings.add(new Finding(
                    Event.Noticed.Level.WARNING, phrase("tests or their set-up edited: {0}", some(testsEdited))));
        }
        if (!openItems.isEmpty()) {
            findings.add(new Finding(Event.Noticed.Level.WARNING, phrase("still to do: {0}", some(openItems))));
        }
        return findings;
    }

    /** The findings as plain text, one to a line. */
    public Phrase text() {
        return Phrase.join("\n", findings().stream().map(Finding::marked).toList());
    }

    /** For a row of a list. */
    public Finding inBrief() {
        if (hasFailed()) {
            return new Finding(Event.Noticed.Level.ERROR, Phrase.plain(shortCommand()));
        }
        return holds()
                ? new Finding(Event.Noticed.Level.INFO, Phrase.plain(shortCommand()))
                : new Finding(Event.Noticed.Level.WARNING, phrase("not checked"));
    }

    private String shortCommand() {
        return ToolCall.startOf(command).replace("\n", " ↵ ");
    }

    private static Phrase some(List<String> names) {
        Phrase first = Phrase.list(names.stream()
                .limit(NAMED)
                .map(name -> ToolCall.startOf(name).replace("\n", " ↵ "))
                .toList());
        return names.size() > NAMED ? phrase("{0} and {1} more", first, names.size() - NAMED) : first;
    }
}
