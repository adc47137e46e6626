package dev.wick.policy.shell;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Everything that a line ever puts in each variable, in whatever order it runs. A substitution, a pipe and the
 * {@code {}} of find get a variable of their own, so one mechanism follows them all.
 */
public final class Variables {
    /** Stands for $1, $2 and the rest. */
    static final String ARGUMENTS = "_arguments";
    /** What the line's redirections feed to its commands. */
    static final String INPUT = "_input";

    /** Stands for a revision, a number or a new name: something that is neither an option nor an existing path. */
    public static final String NO_PATH = "<value>";

    /** What is between the braces of "${name}", "${name[1]}" and "${name:-other}". */
    private static final Pattern PARAMETER = Pattern.compile("(?s)(\\w++|[@*])(?:\\[[^\\]]*+])?(?::?([-=+?])(.*))?");

    private static final Pattern ASSIGNMENT = Pattern.compile("(?s)([A-Za-z_]\\w*+)(?:\\[[^\\]]*+])?\\+?=(.*)");
    private static final Set<String> DECLARERS = Set.of("export", "local", "declare", "typeset", "readonly", "env");
    private static final Set<String> LINE_READERS = Set.of("read", "mapfile", "readarray");

    private final Map<String, List<Word>> values = new HashMap<>();
    private final Map<String, Invocation> outputs = new HashMap<>();
    private int unnamed;

    public List<Word> valuesOf(String name) {
        return values.getOrDefault(name, List.of());
    }

    public Optional<Invocation> printerOf(String name) {
        return Optional.ofNullable(outputs.get(name));
    }

    void bind(String name, List<Word> words) {
        values.computeIfAbsent(name, absent -> new ArrayList<>()).addAll(words);
    }

    /** Does nothing unless the word has the form NAME=VALUE. */
    void assign(Word word) {
        Matcher assignment = ASSIGNMENT.matcher(word.text());
        if (assignment.matches()) {
            bind(assignment.group(1), List.of(new Word(assignment.group(2), word.computed(), false, false)));
        }
    }

    /** Notes the variables that a command such as export or read sets. */
    void noteCommand(Invocation command) {
        if (DECLARERS.contains(command.program())) {
            command.arguments().forEach(this::assign);
        } else if (LINE_READERS.contains(command.program())) {
            command.argumentTexts().forEach(name -> bind(name, List.of(Word.quoted(command.input()))));
        } else if (command.program().equals("set")) {
            bind(
                    ARGUMENTS,
                    command.arguments().stream()
                            .dropWhile(word -> word.text().startsWith("-"))
                            .toList());
        }
    }

    /** A reference to what the command prints. */
    public String outputOf(Invocation command) {
        String name = "_" + ++unnamed;
        outputs.put(name, command);
        return Word.reference(name);
    }

    /** A reference that may have the value of any of the words. */
    String anyOf(List<Word> words) {
        String name = "_" + ++unnamed;
        bind(name, words);
        return Word.reference(name);
    }

    /** A reference for what follows a dollar sign, without its braces. A value that is cut or edited is unknown. */
    String referenceTo(String parameter) {
        if (parameter.matches("[?$!]|#.*")) {
            return number();
        }
        Matcher form = PARAMETER.matcher(parameter);
        if (!form.matches()) {
            return Word.UNKNOWN;
        }
        String own = Word.reference(form.group(1).matches("\\d+|[@*]") ? ARGUMENTS : form.group(1));
        if (form.group(2) == null || form.group(2).equals("?")) {
            return own;
        }
        String other = form.group(3).replaceAll("[\"']", "").replaceAll("\\$(\\w+)", "\\${$1}");
        return anyOf(List.of(Word.quoted(own), Word.quoted(other)));
    }

    String number() {
        return anyOf(List.of(Word.literal(NO_PATH)));
    }
}
