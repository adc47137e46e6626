package dev.wick.policy;

import dev.wick.policy.ShellScanner.Unreadable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds every simple command in a line of shell. It keeps no structure, because each command is judged by itself. */
final class ShellParser implements ShellScanner.Nested {
    private static final int MAX_DEPTH = 40;
    private static final Pattern REDIRECTION = Pattern.compile("&>>?|\\d*(<<<|<<-?|<>|<&|>&|>>|>\\||[<>](?!\\())");
    private static final Pattern ASSIGNMENT = Pattern.compile("([A-Za-z_]\\w*)(\\[[^\\]]*\\])?\\+?=");
    private static final Set<String> KEYWORDS =
            Set.of("if", "then", "elif", "else", "fi", "do", "done", "while", "until", "{", "}", "!", "time", "coproc");

    /** What was found. If {@code obscure}, the line may do more than its commands say. */
    static final class Findings {
        final List<Invocation> invocations = new ArrayList<>();
        boolean obscure;
        boolean repeats;
        private int depth;
    }

    private record HereDocument(String end, boolean stripsTabs, boolean expands, List<String> inputs) {}

    private final ShellScanner in;
    private final Findings findings;
    private final List<HereDocument> awaited = new ArrayList<>();
    private Invocation current = fresh(false);
    private int openCases;

    private ShellParser(String line, Findings findings) {
        this.in = new ShellScanner(line, this);
        this.findings = findings;
    }

    static Findings parse(String line) {
        Findings findings = new Findings();
        ShellParser parser = new ShellParser(line, findings);
        try {
            parser.commands(false);
        } catch (Unreadable e) {
            // The shell may read it all the same. Take each piece between separators for a command, to be safe.
            findings.obscure = true;
            for (String piece : line.split("[;&|()`{}\n]", -1)) {
                Invocation guess = fresh(false);
                Stream.of(piece.replaceAll("['\"\\\\]", "").strip().split("\\s+", -1))
                        .dropWhile(KEYWORDS::contains)
                        .filter(word -> !word.isEmpty())
                        .map(Word::literal)
                        .forEach(guess.words()::add);
                findings.invocations.add(guess);
            }
        }
        return findings;
    }

    @Override
    public void commandsToParenthesis() throws Unreadable {
        Invocation outer = current;
        current = fresh(outer.piped() && outer.words().isEmpty());
        commands(true);
        current = outer;
    }

    @Override
    public void commandsIn(String text) throws Unreadable {
        new ShellParser(text, findings).commands(false);
    }

    @Override
    public void obscure() {
        findings.obscure = true;
    }

    private void commands(boolean toParenthesis) throws Unreadable {
        if (++findings.depth > MAX_DEPTH) {
            throw new Unreadable();
        }
        for (in.skipBlanks(); !in.atEnd() && !in.sees(")"); in.skipBlanks()) {
            token();
        }
        endCommand(false);
        if (in.take(")") != toParenthesis) {
            throw new Unreadable();
        }
        findings.depth--;
    }

    private void token() throws Unreadable {
        String redirection = in.take(REDIRECTION);
        if (!redirection.isEmpty()) {
            redirect(redirection.replaceFirst("^\\d+", ""));
        } else if (in.take("\n")) {
            endCommand(current.piped() && current.words().isEmpty());
            readHereDocuments();
        } else if (openCases > 0 && (in.take(";;&") || in.take(";;") || in.take(";&"))) {
            endCommand(false);
            casePatterns();
        } else if (in.take("&&") || in.take("||") || in.take(";") || in.take("&")) {
            endCommand(false);
        } else if (in.take("|&") || in.take("|")) {
            endCommand(true);
        } else if (in.take("((")) {
            obscure();
            in.arithmetic();
        } else if (in.take("(")) {
            if (!current.words().isEmpty() || !current.assigned().isEmpty()) {
                obscure();
            } // a function or an array
            if (current.words().size() == 1 && in.sees(")")) {
                current.words().clear();
            }
            commandsToParenthesis();
        } else {
            word();
        }
    }

    private void word() throws Unreadable {
        int start = in.position();
        Word word = in.word();
        String source = in.since(start);
        Matcher assignment = ASSIGNMENT.matcher(source);
        if (!current.words().isEmpty()) {
            current.words().add(word);
        } else if (assignment.lookingAt()) {
            current.assigned().add(assignment.group(2) == null ? assignment.group(1) : source);
            if (in.take("(")) {
                obscure();
                in.balanced('(', ')');
            }
        } else if (!reserved(source)) {
            current.words().add(word);
        }
    }

    /** Deals with a word that starts or continues a compound command. */
    private boolean reserved(String word) throws Unreadable {
        in.skipBlanks();
        findings.repeats |= word.equals("while") || word.equals("until") || word.equals("for");
        switch (word) {
            case "for", "select" -> loopHead();
            case "case" -> {
                in.word();
                in.skipBlanks();
                in.word();
                openCases++;
                casePatterns();
            }
            case "esac" -> openCases--;
            case "function" -> {
                obscure();
                in.word();
            }
            case "[[" -> {
                obscure();
                in.balanced('[', ']');
                in.take("]");
            }
            case "time" -> in.take("-p ");
            case "coproc" -> obscure();
            default -> {
                return KEYWORDS.contains(word);
            }
        }
        return true;
    }

    /** A loop assigns its variable, and expands its list just as echo would. */
    private void loopHead() throws Unreadable {
        if (!in.sees("((")) {
            current.assigned().add(in.word().text());
            in.skipBlanks();
            if (in.take("in ") || in.take("in\t")) {
                current.words().add(Word.literal("echo"));
            }
        }
    }

    private void casePatterns() throws Unreadable {
        while (!in.take(")")) {
            in.skipBlanks();
            if (in.take("esac")) {
                openCases--;
                return;
            }
            if (!in.take("\n") && !in.take("(") && !in.take("|") && !in.sees(")")) {
                in.word();
            }
        }
    }

    private void redirect(String operator) throws Unreadable {
        in.skipBlanks();
        int start = in.position();
        Word target = in.word();
        if (operator.equals("<<<")) {
            current.inputs().add(target.text());
        } else if (operator.startsWith("<<")) {
            if (target.computed()) {
                throw new Unreadable();
            }
            awaited.add(new HereDocument(
                    target.text(), operator.endsWith("-"), in.since(start).equals(target.text()), current.inputs()));
        } else if (!(operator.endsWith("&") && target.text().matches("\\d+-?|-"))) {
            (operator.equals("<") ? current.reads() : current.writes()).add(target);
        }
    }

    private void readHereDocuments() throws Unreadable {
        for (HereDocument document : List.copyOf(awaited)) {
            StringBuilder body = new StringBuilder();
            while (!in.atEnd()) {
                String line = in.restOfLine();
                if ((document.stripsTabs() ? line.replaceFirst("^\t+", "") : line).equals(document.end())) {
                    break;
                }
                if (document.expands() && line.endsWith("\\")) {
                    obscure();
                } // the shell joins lines before it looks for the end
                body.append(line).append('\n');
            }
            if (document.expands()) {
                new ShellParser(body.toString(), findings).in.expandingText(new StringBuilder(), "");
            }
            document.inputs().add(body.toString());
        }
        awaited.clear();
    }

    private void endCommand(boolean pipesOn) {
        if (Stream.of(current.words(), current.assigned(), current.reads(), current.writes())
                .anyMatch(list -> !list.isEmpty())) {
            findings.invocations.add(current);
        }
        current = fresh(pipesOn);
    }

    private static Invocation fresh(boolean piped) {
        return new Invocation(
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                piped,
                false);
    }
}
