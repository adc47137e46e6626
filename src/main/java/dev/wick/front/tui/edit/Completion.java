package dev.wick.front.tui.edit;

import dev.wick.front.common.InputMethod;
import dev.wick.text.Cells;
import dev.wick.text.Line;
import dev.wick.text.Role;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The slash commands or paths that could finish the word at the caret. */
public final class Completion {
    private static final int MAX_PATHS = 30;
    private static final Pattern MENTION = Pattern.compile("(?<![\\w.@])@([^\\s@\"]*)\\z");
    private static final int LONGEST_MENTION = 300;

    /** {@code text} replaces the word. */
    public record Option(String text, String note) {}

    private final Draft draft;
    private final Supplier<List<Option>> commands;
    private final FileIndex files;
    /** The word that {@code options} were found for, and the state of the index then. */
    private String word = "";

    private long generation;
    private List<Option> options = List.of();
    private int selected;
    private boolean browsed;

    public Completion(Draft draft, Supplier<List<Option>> commands, FileIndex files) {
        this.draft = draft;
        this.commands = commands;
        this.files = files;
    }

    public List<Option> options() {
        String current = wordAtCaret();
        if (!current.equals(word) || (current.startsWith("@") && generation != files.generation())) {
            word = current;
            generation = files.generation();
            options = find();
            selected = 0;
            browsed = false;
        }
        return options;
    }

    public boolean isOpen() {
        return !options().isEmpty();
    }

    /** Whether the word is already one of the options, and the user has not moved to another. */
    public boolean isSpelledOut() {
        return !browsed
                && options().stream()
                        .anyMatch(option ->
                                option.text().equals(word) || option.text().equals(word + "/"));
    }

    /** Whether there is no doubt which command is meant. */
    public boolean namesOneCommand() {
        return word.startsWith("/") && (browsed || options().size() == 1);
    }

    public void move(int distance) {
        selected = Math.floorMod(selected + distance, options().size());
        browsed = true;
    }

    /** Closes the list until the word changes. */
    public void dismiss() {
        word = wordAtCaret();
        generation = files.generation();
        options = List.of();
    }

    public void accept() {
        String text = options().get(selected).text();
        draft.replace(draft.caret() - word.length(), draft.caret(), text.endsWith("/") ? text : text + " ");
    }

    public List<Line> lines(int width, int maxRows) {
        List<Option> all = options();
        if (all.isEmpty()) {
            return List.of();
        }
        int first = Math.max(0, selected - maxRows + 1);
        int nameWidth = all.stream()
                .mapToInt(option -> Cells.width(option.text()))
                .max()
                .orElse(0);
        List<Line> lines = new ArrayList<>();
        for (int i = first; i < Math.min(all.size(), first + maxRows); i++) {
            Line name = Line.of(all.get(i).text(), i == selected ? Role.ACCENT.bold() : Role.TEXT.style());
            Line entry = all.get(i).note().isEmpty()
                    ? name
                    : name.fitted(nameWidth + 2).plus(all.get(i).note(), Role.MUTED);
            lines.add(Line.of(i == selected ? "▸ " : "  ", Role.ACCENT)
                    .plus(entry)
                    .truncated(width));
        }
        return lines;
    }

    private String wordAtCaret() {
        String text = InputMethod.withAsciiMark(draft.text());
        if (text.startsWith("/")
                && draft.caret() == text.length()
                && text.chars().noneMatch(Character::isWhitespace)) {
            return text;
        }
        Matcher mention = MENTION.matcher(text.substring(Math.max(0, draft.caret() - LONGEST_MENTION), draft.caret()));
        return mention.find() ? mention.group() : "";
    }

    private List<Option> find() {
        if (word.startsWith("/")) {
            return commands.get().stream()
                    .filter(option -> option.text().startsWith(word))
                    .sorted(Comparator.comparing(option -> !option.text().equals(word)))
                    .toList();
        }
        if (word.isEmpty()) {
            return List.of();
        }
        return files.matching(word.substring(1), MAX_PATHS).stream()
                .map(path -> new Option(mention(path), ""))
                .toList();
    }

    private static String mention(String path) {
        boolean needsQuotes = path.contains(" ") || path.contains("\u3000") || path.contains("@");
        return needsQuotes ? "@\"" + path + "\"" : "@" + path;
    }
}
