package dev.wick.policy;

import dev.wick.base.Glob;
import dev.wick.policy.rule.Places;
import dev.wick.policy.shell.GitWords;
import dev.wick.policy.shell.Invocation;
import dev.wick.policy.shell.Variables;
import dev.wick.policy.shell.Word;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The lines that a command may print when it runs in {@code folder}, for the commands that print paths. */
record PrintedPaths(Expansion expansion, FileSurvey files, String folder) {
    private static final List<String> NO_PATH = List.of(Variables.NO_PATH);

    private static final List<String> UNKNOWN = List.of(Word.UNKNOWN);
    /** Words, dots, anchors and alternatives, which mean the same in every dialect. */
    private static final Pattern PLAIN_PATTERN = Pattern.compile("(?:[\\w./^$|-]|\\\\\\.){1,200}+");

    List<String> of(Invocation command) {
        return switch (command.program()) {
            case "echo" ->
                expansion.readings(operands(command), folder).stream()
                        .map(words -> String.join(" ", words))
                        .toList();
            case "printf" ->
                paths(command)
                        .skip(command.arguments().size() > 1 ? 1 : 0)
                        .flatMap(text -> Stream.of(text.split("\\\\[n0]", -1)))
                        .toList();
            case "pwd" -> List.of(find(".").real());
            case "realpath", "readlink" ->
                paths(command).map(path -> find(path).real()).toList();
            case "dirname" -> paths(command).map(PrintedPaths::parentOf).toList();
            case "basename" -> paths(command).map(Places::nameOf).toList();
            case "mktemp", "date", "seq", "nproc", "id", "whoami", "uname", "wc", "pgrep" -> NO_PATH;
            case "ls" -> listed(command);
            case "find" -> new FindResults(command.arguments(), this).list();
            case "git" -> git(command);
            case "grep", "egrep", "rg" -> grep(command);
            case "sort", "uniq", "head", "tail", "tee", "tr" -> fed(command);
            case "cat" -> operands(command).isEmpty() && command.piped() ? fed(command) : UNKNOWN;
            case "xargs" -> command.argumentTexts().contains("grep") ? unguarded(fed(command).stream()) : UNKNOWN;
            case "sed", "cut", "awk" -> fed(command).equals(NO_PATH) ? NO_PATH : UNKNOWN;
            case "cd", "pushd" -> List.of();
            default -> UNKNOWN;
        };
    }

    Places.Place find(String path) {
        return files.find(folder, path);
    }

    /** For a list that a test beyond wick will thin out. Nearly every tree has a .git, and nearly no such test picks it. */
    List<String> unguarded(Stream<String> paths) {
        return paths.filter(path -> !files.isGuarded(files.places.spelled(Places.within(folder, path))))
                .toList();
    }

    private List<String> fed(Invocation command) {
        return command.piped() ? expansion.linesOf(command.input(), folder) : UNKNOWN;
    }

    private List<String> listed(Invocation ls) {
        Stream<String> paths = operands(ls).isEmpty() ? Stream.of(".") : paths(ls);
        return paths.flatMap(path -> !find(path).isFolder() || hasFlag(ls, "d")
                        ? Stream.of(path)
                        : files.namesIn(find(path).real()).stream()
                                .filter(name -> !name.startsWith(".") || hasFlag(ls, "aA")))
                .toList();
    }

    private List<String> git(Invocation git) {
        List<String> words = GitWords.withoutGlobalOptions(
                expansion.readings(git.words(), folder).get(0));
        List<String> arguments = words.stream().skip(2).toList();
        return switch (words.size() < 2 ? "" : words.get(1)) {
            case "rev-parse" -> revParse(arguments);
            case "ls-files" ->
                arguments.stream().allMatch(word -> word.matches("(?s)-z|--|[^-:].*")) ? tracked(arguments) : UNKNOWN;
            case "branch", "tag", "describe", "merge-base", "rev-list", "symbolic-ref", "for-each-ref", "remote" ->
                NO_PATH;
            case "log" -> arguments.stream().anyMatch(word -> word.startsWith("--name")) ? UNKNOWN : NO_PATH;
            default -> UNKNOWN;
        };
    }

    private List<String> revParse(List<String> arguments) {
        String top = find(".").real();
        while (!top.isEmpty() && !find(top + "/.git").exists()) {
            top = top.substring(0, Math.max(0, top.lastIndexOf('/')));
        }
        top = top.isEmpty() ? files.places.root() : top;
        int path = arguments.indexOf("--git-path") + 1;
        if (path > 0 && path < arguments.size()) {
            return List.of(top + "/.git/" + arguments.get(path));
        }
        if (arguments.stream().anyMatch(word -> word.matches("--(absolute-)?git-(common-)?dir"))) {
            return List.of(top + "/.git");
        }
        return arguments.contains("--show-toplevel") ? List.of(top) : NO_PATH;
    }

    private List<String> tracked(List<String> arguments) {
        List<String> wanted = arguments.stream()
                .filter(word -> !word.startsWith("-"))
                .map(word -> word.replace(Word.UNKNOWN, "*")
                        .replaceFirst("^\\.(/|$)", "")
                        .replaceFirst("/$", ""))
                .toList();
        return files.tracked(find(".").real()).stream()
                .filter(file -> wanted.isEmpty()
                        || wanted.stream()
                                .anyMatch(each -> each.isEmpty()
                                        || Glob.nameMatches(each, file)
                                        || Glob.nameMatches(each + "/*", file)))
                .toList();
    }

    private List<String> grep(Invocation grep) {
        List<Word> operands = operands(grep);
        if (hasFlag(grep, "lL") || grep.argumentTexts().contains("--files-with-matches")) {
            List<String> names = grep.argumentTexts().stream()
                    .filter(word -> word.startsWith("--include="))
                    .map(word -> word.substring("--include=".length()))
                    .toList();
            List<Word> starts = operands.stream().skip(1).toList();
            return unguarded(new FindResults(starts, this)
                    .list().stream()
                            .filter(path -> names.isEmpty()
                                    || names.stream().anyMatch(name -> Glob.nameMatches(name, Places.nameOf(path)))));
        }
        if (operands.size() != 1 || !grep.piped()) {
            return UNKNOWN;
        }
        List<String> lines = fed(grep);
        String pattern = operands.get(0).text();
        if (!PLAIN_PATTERN.matcher(pattern).matches()
                || !grep.argumentTexts().stream().allMatch(word -> word.equals(pattern) || word.matches("-[vEz]+"))) {
            return unguarded(lines.stream());
        }
        Predicate<String> matches = Pattern.compile(pattern).asPredicate();
        return lines.stream()
                .filter(line -> line.contains(Word.UNKNOWN)
                        || NO_PATH.contains(line)
                        || matches.test(line) != hasFlag(grep, "v"))
                .toList();
    }

    private Stream<String> paths(Invocation command) {
        return operands(command).stream().flatMap(word -> expansion.of(word, folder).stream());
    }

    private static List<Word> operands(Invocation command) {
        // After the first word that is not an option, echo and printf print options too.
        boolean prints = command.program().matches("echo|printf");
        return command.arguments().stream()
                .filter(word -> prints
                        ? !word.text().matches("-[neE]+|--")
                        : !word.text().startsWith("-"))
                .toList();
    }

    private static String parentOf(String path) {
        if (path.contains("/")) {
            return path.substring(0, path.lastIndexOf('/'));
        }
        return path.contains(Word.UNKNOWN) ? Word.UNKNOWN : ".";
    }

    private static boolean hasFlag(Invocation command, String letters) {
        return command.argumentTexts().stream()
                .anyMatch(word -> word.matches("-[a-zA-Z0-9]*[" + letters + "][a-zA-Z0-9]*"));
    }
}
