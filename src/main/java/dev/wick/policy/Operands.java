package dev.wick.policy;

import dev.wick.base.Resources;
import dev.wick.policy.rule.Places;
import dev.wick.policy.rule.Rule;
import dev.wick.policy.shell.CommandPattern;
import dev.wick.policy.shell.Expanded;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Applies the rules and the guard to the paths that a command is given, by what {@code operands.json} knows of it. */
final class Operands {
    private record Use(CommandPattern command, List<String> does, String valued, String output) {}

    private static final List<Use> USES = Resources.json("operands.json")
            .items(entry -> new Use(
                    CommandPattern.from(entry),
                    List.of(entry.get("does").text().split(" ", -1)),
                    entry.get("valued").text(),
                    entry.get("output").text()));
    /** As in "--file=x", "if=x", and curl's "@x" and "name=@x". */
    private static final Pattern ATTACHED = Pattern.compile("(?s)(--[\\w-]++|[io]f)=@?(.+)|(\\w++=)?@(.+)");

    private static final Pattern SHORT_WITH_PATH = Pattern.compile("(?s)-[a-zA-Z]\\w*+[./~].*");

    private static final Pattern PATTERN_OPTION = Pattern.compile("(?s)-[a-zA-Z]*[ef].*|--(regexp|file)(=.*)?");

    private static final Pattern LEAVES_OUT = Pattern.compile("--(exclude|ignore|glob).*");

    private final FileSurvey files;
    private final Expansion expansion;
    private final Expanded command;
    private final List<Use> uses;
    private final List<String> paths = new ArrayList<>();
    private final List<String> outputs = new ArrayList<>();
    /** The values of other options. */
    private final List<String> mentioned = new ArrayList<>();

    Operands(Expanded command, FileSurvey files, Expansion expansion) {
        this.files = files;
        this.expansion = expansion;
        this.command = command;
        this.uses = USES.stream()
                .filter(use -> use.command().match(command.words()).isPresent())
                .toList();
        int nameLength = uses.stream()
                .mapToInt(use -> use.command().names().size())
                .max()
                .orElse(1);
        sort(command.words().stream().skip(nameLength).toList());
    }

    void restrict() {
        List<String> operands =
                expanded(paths.stream().skip(startsWithPattern() ? 1 : 0).toList());
        Stream.of(operands, outputs, mentioned)
                .flatMap(List::stream)
                .forEach(path -> files.restrictNamed(Rule.READ, command.folder(), path, true));
        expanded(outputs).forEach(path -> files.restrictNamed(Rule.WRITE, command.folder(), path, false));
        if (does("writes") || does("edits")) {
            operands.forEach(path -> files.restrictNamed(Rule.WRITE, command.folder(), path, !does("writes")));
        }
        List<String> sources = does("copies") ? restrictCopy(operands) : operands;
        if (does("searches")) {
            files.restrictSearch(command.folder(), operands, reach());
        }
        for (String path : sources) {
            if (does("readsBelow")) {
                files.restrictBelow(Rule.READ, find(path), reach());
            }
            if (does("editsBelow")) {
                files.restrictBelow(Rule.WRITE, find(path), reach());
            }
        }
    }

    /** Returns the sources. */
    private List<String> restrictCopy(List<String> operands) {
        List<String> sources =
                outputs.isEmpty() && !operands.isEmpty() ? operands.subList(0, operands.size() - 1) : operands;
        for (String target : outputs.isEmpty() ? operands.subList(sources.size(), operands.size()) : outputs) {
            files.restrictNamed(Rule.WRITE, command.folder(), target, false);
            boolean intoFolder = find(target).isFolder() || target.endsWith("/");
            for (String source : intoFolder ? sources : List.<String>of()) {
                // "dir/." copies a folder's content, and so does "dir/" for rsync.
                boolean content = source.matches("(?s)(.*/)?\\.")
                        || (source.endsWith("/") && command.words().get(0).equals("rsync"));
                String copy = content ? target : target + "/" + Places.nameOf(source);
                files.restrictNamed(Rule.WRITE, command.folder(), copy, false);
                files.restrictCopy(find(source), find(copy));
            }
        }
        return sources;
    }

    private void sort(List<String> words) {
        boolean optionsEnded = false;
        for (int at = 0; at < words.size(); at++) {
            String word = words.get(at);
            Matcher attached = ATTACHED.matcher(word);
            if (optionsEnded) {
                paths.add(word);
            } else if (word.equals("--")) {
                optionsEnded = true;
            } else if (attached.matches() && attached.group(1) == null) {
                paths.add(word);
                mentioned.add(attached.group(4));
            } else if (attached.matches()) {
                addValue(attached.group(1), attached.group(2));
            } else if (!word.startsWith("-")) {
                paths.add(word);
                if (does("revisions")) {
                    mentioned.add(word.substring(word.lastIndexOf(':') + 1));
                }
            } else if (SHORT_WITH_PATH.matcher(word).matches()) {
                addValue(word.substring(0, 2), word.substring(2));
            } else if (at + 1 < words.size()
                    && (isOutput(word) || uses.stream().anyMatch(use -> word.matches(use.valued())))
                    && !words.get(at + 1).startsWith("-")) {
                addValue(word, words.get(++at));
            }
        }
        paths.removeIf(String::isEmpty);
    }

    private void addValue(String option, String value) {
        if (!value.isEmpty() && !LEAVES_OUT.matcher(option).matches()) {
            (isOutput(option) ? outputs : mentioned).add(value);
        }
    }

    /** For the programs that search, -o means "only the match". */
    private boolean isOutput(String option) {
        return !does("matches") && uses.stream().anyMatch(use -> option.matches(use.output()));
    }

    private boolean startsWithPattern() {
        return does("matches") && command.words().stream().noneMatch(PATTERN_OPTION.asMatchPredicate());
    }

    private FileSurvey.Reach reach() {
        if (does("tracked")) {
            return FileSurvey.Reach.TRACKED;
        }
        return does("follows") ? FileSurvey.Reach.THROUGH_LINKS : FileSurvey.Reach.ALL;
    }

    /** A quoted wildcard is matched too, since programs such as git and tar do that themselves. */
    private List<String> expanded(List<String> words) {
        return words.stream()
                .flatMap(word -> expansion.matches(word, command.folder()).stream())
                .toList();
    }

    private boolean does(String what) {
        return uses.stream().anyMatch(use -> use.does().contains(what));
    }

    private Places.Place find(String path) {
        return files.find(command.folder(), path);
    }
}
