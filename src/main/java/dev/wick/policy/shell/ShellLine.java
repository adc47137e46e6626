package dev.wick.policy.shell;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Every program that a command line would start, with wrappers such as env, xargs and {@code sh -c} seen through. A
 * wrapper that adds nothing of its own leaves only its redirections behind.
 */
public final class ShellLine {
    static final Set<String> SHELLS = Set.of("sh", "bash", "dash", "zsh", "ksh", "ash", "fish");

    private static final Set<String> FIND_ACTIONS = Set.of("-exec", "-execdir", "-ok", "-okdir");

    /**
     * @param valued the options that take a value
     * @param harmless if not null, the wrapper is transparent as long as its options match this
     * @param operands how many words come between the options and the command
     * @param viaShell whether it joins the command's words and gives them to a shell
     */
    private record Wrapper(String valued, @Nullable String harmless, int operands, boolean viaShell) {}

    private static final Wrapper PLAIN = new Wrapper("", null, 0, false);
    private static final Map<String, Wrapper> WRAPPERS = Map.ofEntries(
            Map.entry("env", new Wrapper("-u -C -a --unset --chdir", "", 0, false)),
            Map.entry(
                    "timeout",
                    new Wrapper("-s -k --signal --kill-after", "-[sk].*|--foreground|--preserve-status", 1, false)),
            Map.entry("nice", new Wrapper("-n --adjustment", "-n?-?\\d*", 0, false)),
            Map.entry("command", new Wrapper("", "", 0, false)),
            Map.entry(
                    "xargs",
                    new Wrapper(
                            "-I -n -P -L -d -a -E -s --max-args --max-procs --delimiter --arg-file",
                            "-[0rt]+|-[InPLd].*",
                            0,
                            false)),
            Map.entry("time", new Wrapper("-f -o", "-p", 0, false)),
            Map.entry("exec", new Wrapper("-a", null, 0, false)),
            Map.entry("stdbuf", new Wrapper("-i -o -e", null, 0, false)),
            Map.entry("ionice", new Wrapper("-c -n", null, 0, false)),
            Map.entry("strace", new Wrapper("-e -o -p -s", null, 0, false)),
            Map.entry("sudo", new Wrapper("-u -g -h -p -C -D -R -T -U --user", null, 0, false)),
            Map.entry("doas", new Wrapper("-u", null, 0, false)),
            Map.entry("flock", new Wrapper("-w -E", null, 1, true)),
            Map.entry("chroot", new Wrapper("", null, 1, false)),
            Map.entry("taskset", new Wrapper("", null, 1, false)),
            Map.entry("watch", new Wrapper("-n --interval", null, 0, true)),
            Map.entry("parallel", new Wrapper("-j", null, 0, true)),
            Map.entry("ssh", new Wrapper("-b -c -D -E -e -F -i -J -L -l -m -O -o -p -R -S -W -w", null, 1, true)),
            Map.entry("eval", new Wrapper("", null, 0, true)),
            Map.entry("trap", new Wrapper("", null, 0, true)),
            Map.entry("nohup", PLAIN),
            Map.entry("setsid", PLAIN),
            Map.entry("builtin", PLAIN),
            Map.entry("busybox", PLAIN));

    private final List<Invocation> parts = new ArrayList<>();
    private final ShellLimits limits = new ShellLimits();
    private boolean obscure;
    private final Variables variables = new Variables();
    private boolean repeats;
    private boolean wanders;
    private final Set<Integer> chainStarts = new HashSet<>();
    private boolean branches;

    /** @throws ShellLimits.Exceeded if the line is too long or deep to be read */
    public ShellLine(String line) {
        addLine(line, null, 0);
    }

    public List<Invocation> parts() {
        return parts;
    }

    /** Whether the line may do more than its parts say. */
    public boolean isObscure() {
        return obscure;
    }

    /** Whether it is only commands joined by ;, &&, || and pipes, in which a cd always moves the line's own shell. */
    public boolean isStraight() {
        return !branches && !obscure && !repeats;
    }

    /** In a straight line, whether a part can run though the one before it has failed. */
    public boolean startsChain(int index) {
        return chainStarts.contains(index);
    }

    public boolean hasLoop() {
        return repeats;
    }

    /** Whether some part runs in folders that the line does not name. */
    public boolean wanders() {
        return wanders;
    }

    public Variables variables() {
        return variables;
    }

    private void addLine(String line, @Nullable Invocation runner, int depth) {
        ShellParser.Findings findings = ShellParser.parse(line, limits, variables);
        obscure |= findings.obscure;
        repeats |= findings.repeats;
        branches |= findings.branches;
        for (int at = 0; at < findings.invocations.size(); at++) {
            Invocation found = findings.invocations.get(at);
            if (runner == null && findings.chainStarts.contains(at)) {
                chainStarts.add(parts.size());
            }
            add(
                    runner == null
                            ? found
                            : new Invocation(
                                    found.words(),
                                    Stream.concat(runner.assigned().stream(), found.assigned().stream())
                                            .toList(),
                                    found.reads(),
                                    found.writes(),
                                    found.inputs(),
                                    found.input(),
                                    true),
                    depth + 1);
        }
    }

    private void add(Invocation invocation, int depth) {
        limits.countCommand(depth);
        variables.noteCommand(invocation);
        Wrapper wrapper = WRAPPERS.get(invocation.program());
        boolean onlyLooksUp = invocation.program().equals("command")
                && invocation.argumentTexts().stream().limit(1).anyMatch(word -> word.matches("-[vV]"));
        if (wrapper != null && !onlyLooksUp) {
            unwrap(invocation, wrapper, depth);
        } else if (SHELLS.contains(invocation.program())) {
            unwrapShell(invocation, depth);
        } else if (invocation.program().equals("find")) {
            unwrapFind(invocation, depth);
        } else {
            parts.add(invocation);
            if (invocation.program().equals("git")) {
                unwrapGit(invocation, depth);
            }
        }
    }

    /** Git gives a command of one word to a shell, and starts a longer one as it is. */
    private void unwrapGit(Invocation git, int depth) {
        List<Word> command = GitWords.startedBy(git);
        wanders |= !command.isEmpty();
        if (command.size() == 1) {
            addLine(command.get(0).text(), git, depth);
        } else if (!command.isEmpty()) {
            add(git.starting(command, List.of()), depth + 1);
        }
        GitWords.scriptsOf(git).forEach(script -> addLine(script, git, depth));
    }

    private void unwrap(Invocation outer, Wrapper wrapper, int depth) {
        List<Word> words = outer.arguments();
        List<String> assigned = new ArrayList<>();
        boolean transparent = wrapper.harmless() != null && outer.isSystemProgram();
        String placeholder = "{}";
        int at = 0;
        for (int operands = wrapper.operands(); at < words.size(); at++) {
            String word = words.get(at).text();
            if (outer.program().equals("env") && word.matches("-[a-z]*S.*|--split-string.*")) {
                addLine(
                        words.subList(at, words.size()).stream()
                                .map(Word::text)
                                .collect(joining(" "))
                                .replaceFirst("^(-[a-z]*S|--split-string=?)", ""),
                        outer,
                        depth);
                at = words.size() - 1;
                transparent = false;
            } else if (word.startsWith("-")) {
                transparent &= word.matches(Objects.requireNonNullElse(wrapper.harmless(), ""));
                at += List.of(wrapper.valued().split(" ", -1)).contains(word) && at + 1 < words.size() ? 1 : 0;
                placeholder = word.startsWith("-I") ? words.get(at).text().replaceFirst("^-I", "") : placeholder;
                if (outer.program().equals("env") && word.matches("-C.*|--chdir.*")) {
                    Word folder = words.get(at).withText(words.get(at).text().replaceFirst("^(-C|--chdir=)", ""));
                    parts.add(outer.starting(List.of(Word.literal("cd"), folder), List.of()));
                }
            } else if (word.matches("(?s)\\w+=.*") && !wrapper.viaShell()) {
                assigned.add(word.substring(0, word.indexOf('=')));
            } else if (operands-- == 0) {
                break;
            }
        }
        List<Word> inner = words.subList(at, words.size());
        transparent &= !inner.isEmpty() && words.subList(0, at).stream().allMatch(Word::isLiteral);
        parts.add(transparent ? outer.withWords(List.of()) : outer);
        if (wrapper.viaShell()) {
            addLine(inner.stream().map(Word::text).collect(joining(" ")), outer, depth);
        } else if (!inner.isEmpty()) {
            List<Word> command = outer.program().equals("xargs") ? fedBy(outer, inner, placeholder) : inner;
            add(outer.starting(command, assigned), depth + 1);
        }
    }

    /** The command that xargs starts has the input in place of its placeholder, or else at its end. */
    private static List<Word> fedBy(Invocation xargs, List<Word> command, String placeholder) {
        List<Word> words = new ArrayList<>(filledIn(command, placeholder, xargs.input()));
        List<Word> options = xargs.arguments().subList(0, xargs.arguments().size() - command.size());
        if (words.equals(command)
                || options.stream().noneMatch(word -> word.text().matches("-0?[Ii].*|--replace.*"))) {
            words.add(new Word(xargs.input(), true, false, true));
        }
        return words;
    }

    private void unwrapShell(Invocation shell, int depth) {
        List<Word> words = shell.arguments();
        int flag = IntStream.range(0, words.size())
                .filter(i -> words.get(i).text().matches("-[a-z]*c[a-z]*"))
                .findFirst()
                .orElse(words.size());
        Optional<Word> script = words.stream()
                .skip(flag + 1L)
                .filter(word -> !word.text().startsWith("-"))
                .findFirst();
        boolean transparent = shell.isSystemProgram()
                && List.of("sh", "bash", "dash").contains(shell.program())
                && words.size() == 2
                && words.get(0).text().equals("-c")
                && script.filter(Word::isLiteral).isPresent();
        parts.add(transparent ? shell.withWords(List.of()) : shell);
        script.ifPresent(
                found -> variables.bind(Variables.ARGUMENTS, words.subList(words.indexOf(found) + 1, words.size())));
        script.map(word -> List.of(word.text())).orElse(shell.inputs()).forEach(text -> addLine(text, shell, depth));
    }

    private void unwrapFind(Invocation find, int depth) {
        List<Word> own = new ArrayList<>();
        List<Word> words = find.words();
        String found = variables.outputOf(find);
        for (int at = 0; at < words.size(); at++) {
            if (!FIND_ACTIONS.contains(words.get(at).text())) {
                own.add(words.get(at));
                continue;
            }
            obscure |= !words.get(at).text().equals("-exec");
            wanders |= words.get(at).text().endsWith("dir");
            int start = ++at;
            while (at < words.size()
                    && !words.get(at).text().equals(";")
                    && !(words.get(at).text().equals("+")
                            && words.get(at - 1).text().equals("{}"))) {
                at++;
            }
            List<Word> inner = words.subList(start, at);
            obscure |= !inner.stream().allMatch(Word::isLiteral); // an expansion could end the action early
            add(find.starting(filledIn(inner, "{}", found), List.of()), depth + 1);
        }
        parts.add(find.withWords(own));
    }

    private static List<Word> filledIn(List<Word> words, String placeholder, String reference) {
        return words.stream()
                .map(word -> word.text().contains(placeholder)
                        ? Word.quoted(word.text().replace(placeholder, reference))
                        : word)
                .toList();
    }
}
