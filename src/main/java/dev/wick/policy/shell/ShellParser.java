package dev.wick.policy.shell;

import dev.wick.policy.shell.ShellScanner.Unreadable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds every simple command in a line of shell. It keeps no structure, because each command is judged by itself. */
final class ShellParser implements ShellScanner.Nested {

    private static final Pattern REDIRECTION = Pattern.compile("&>>?|\\d*(<<<|<<-?|<>|<&|>&|>>|>\\||[<>](?!\\())");
    private static final Pattern ASSIGNMENT = Pattern.compile("([A-Za-z_]\\w*)(\\[[^\\]]*\\])?\\+?=");
    private static final Pattern TIME_OPTION = Pattern.compile("-[p-](?=[ \t])");
    /** What follows "[[" when it only tests one named file. Other conditions can evaluate text as code. */
    private static final Pattern FILE_TEST =
            Pattern.compile("(! ++)?-[defhrswxL] ++([\\w./-]++|\"[\\w./ -]++\"|'[\\w./ -]++') ++]](?![^ \t\n;&|)])");

    private static final Pattern ESAC = Pattern.compile("esac(?![^ \t\n;&|()<>])");
    private static final Set<String> KEYWORDS =
            Set.of("if", "then", "elif", "else", "fi", "do", "done", "while", "until", "{", "}", "!", "time", "coproc");

    /** What was found. If {@code obscure}, the line may do more than its commands say. */
    static final class Findings {
        final List<Invocation> invocations = new ArrayList<>();
        /** The indexes of the invocations that do not depend on the success of the one before. */
        final Set<Integer> chainStarts = new HashSet<>();

        boolean obscure;
        boolean repeats;
        /** Whether the line is more than chains of commands that run in order, with each cd in the line's own shell. */
        boolean branches;
    }

    private record HereDocument(String end, boolean stripsTabs, boolean expands, List<String> inputs) {}

    private final ShellScanner in;
    private final Findings findings;
    private final ShellLimits limits;
    private final List<HereDocument> awaited = new ArrayList<>();
    private final Variables variables;
    /** References to the output of each pipeline so far. */
    private final List<Word> printed = new ArrayList<>();

    private Invocation current = fresh(Invocation.UNPIPED);
    private boolean inLoopHead;
    private boolean afterOr;
    private int openCases;
    private int openSubstitutions;
    /** Bash 5.2 loses a semicolon after a here-document in a substitution, and so makes one command of two. */
    private boolean mayLoseSemicolon;

    private ShellParser(String line, Findings findings, ShellLimits limits, Variables variables) {
        this.variables = variables;
        this.in = new ShellScanner(line, this, limits);
        this.findings = findings;
        this.limits = limits;
    }

    /** Also notes in {@code variables} what the line puts in them. */
    static Findings parse(String line, ShellLimits limits, Variables variables) {
        limits.startScript();
        Findings findings = new Findings();
        ShellParser parser = new ShellParser(line, findings, limits, variables);
        try {
            parser.commands(false);
        } catch (Unreadable e) {
            // The shell may read it all the same. Take each piece between separators for a command, to be safe.
            findings.obscure = true;
            for (String piece : line.split("[;&|()`{}\n]", -1)) {
                Invocation guess = fresh(Invocation.UNPIPED);
                Stream.of(piece.replaceAll("['\"\\\\]", "").strip().split("\\s+", -1))
                        .dropWhile(KEYWORDS::contains)
                        .filter(word -> !word.isEmpty())
                        .map(Word::literal)
                        .forEach(guess.words()::add);
                if (!guess.words().isEmpty()) {
                    findings.invocations.add(guess);
                }
            }
        }
        return findings;
    }

    /** A line end inside a substitution does not start the here-documents of the line around it. */
    @Override
    public String commandsToParenthesis() throws Unreadable {
        int printedBefore = printed.size();
        List<HereDocument> outer = List.copyOf(awaited);
        awaited.clear();
        openSubstitutions++;
        subshell();
        openSubstitutions--;
        mayLoseSemicolon &= openSubstitutions > 0;
        awaited.addAll(0, outer);
        List<Word> own = printed.subList(printedBefore, printed.size());
        String output = variables.anyOf(own);
        own.clear();
        return output;
    }

    private void subshell() throws Unreadable {
        findings.branches = true;
        Invocation outer = current;
        boolean outerInLoopHead = inLoopHead;
        inLoopHead = false;
        current = fresh(unreadInput());
        commands(true);
        current = outer;
        inLoopHead = outerInLoopHead;
    }

    @Override
    public String commandsIn(String text) throws Unreadable {
        findings.branches = true;
        ShellParser parser = new ShellParser(text, findings, limits, variables);
        parser.commands(false);
        return variables.anyOf(parser.printed);
    }

    @Override
    public Variables variables() {
        return variables;
    }

    @Override
    public void obscure() {
        findings.obscure = true;
    }

    private void commands(boolean toParenthesis) throws Unreadable {
        limits.enterLevel();
        for (in.skipBlanks(); !in.atEnd() && !in.sees(")"); in.skipBlanks()) {
            token();
        }
        endCommand(false);
        if (in.take(")") != toParenthesis) {
            throw new Unreadable();
        }
        limits.leaveLevel();
    }

    private void token() throws Unreadable {
        String redirection = in.take(REDIRECTION);
        if (!redirection.isEmpty()) {
            redirect(redirection.replaceFirst("^\\d+", ""));
        } else if (in.take("\n")) {
            String input = unreadInput();
            if (!isBlank(current)) { // after && or ||, a line end changes nothing
                endChain();
            } else {
                endCommand(false);
            }
            current = fresh(input);
            readHereDocuments();
        } else if (openCases > 0 && (in.take(";;&") || in.take(";;") || in.take(";&"))) {
            endCommand(false);
            casePatterns();
        } else if (in.take(";")) {
            findings.obscure |= mayLoseSemicolon;
            endChain();
        } else if (in.take("&&")) {
            endCommand(false);
        } else if (in.take("||")) {
            endChain();
            afterOr = true;
        } else if (in.take("&")) {
            findings.branches = true;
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
            subshell();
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
            variables.assign(word);
            if (in.take("(")) {
                obscure();
                for (skipEmptyLines(); !in.take(")"); skipEmptyLines()) {
                    variables.bind(assignment.group(1), List.of(in.word()));
                }
            }
        } else if (!reserved(source)) {
            current.words().add(word);
        }
    }

    /** Deals with a word that starts or continues a compound command. */
    private boolean reserved(String word) throws Unreadable {
        in.skipBlanks();
        findings.repeats |= word.equals("while") || word.equals("until") || word.equals("for");
        if (word.equals("[[") && in.sees(FILE_TEST)) {
            return false;
        }
        findings.branches |= KEYWORDS.contains(word) || word.equals("case");
        switch (word) {
            case "for", "select" -> loopHead();
            case "case" -> {
                in.word();
                skipEmptyLines();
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
            case "time" -> {
                while (!in.take(TIME_OPTION).isEmpty()) {
                    in.skipBlanks();
                }
            }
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
            String name = in.word().text();
            current.assigned().add(name);
            in.skipBlanks();
            inLoopHead = in.take("in ") || in.take("in\t");
            if (inLoopHead) {
                current.words().add(Word.literal("echo"));
            } else {
                variables.bind(name, List.of(Word.quoted(Word.reference(Variables.ARGUMENTS))));
            }
        }
    }

    private void casePatterns() throws Unreadable {
        skipEmptyLines();
        if (!in.take(ESAC).isEmpty()) {
            openCases--;
            return;
        }
        for (; !in.take(")"); in.skipBlanks()) {
            if (!in.take("(") && !in.take("|")) {
                in.word();
            }
        }
    }

    private void skipEmptyLines() throws Unreadable {
        for (in.skipBlanks(); in.take("\n"); in.skipBlanks()) {
            readHereDocuments();
        }
    }

    private void redirect(String operator) throws Unreadable {
        // A redirection can fail, and then a cd, or a command that is only this, fails too.
        findings.branches |= current.words().isEmpty() || current.program().equals("cd");
        in.skipBlanks();
        int start = in.position();
        Word target = in.word();
        if (operator.equals("<<<")) {
            current.inputs().add(target.text());
            variables.bind(Variables.INPUT, List.of(target));
        } else if (operator.startsWith("<<")) {
            if (target.computed()) {
                throw new Unreadable();
            }
            mayLoseSemicolon |= openSubstitutions > 0;
            awaited.add(new HereDocument(
                    target.text(),
                    operator.endsWith("-"),
                    in.since(start).replace("\\\n", "").equals(target.text()),
                    current.inputs()));
        } else if (!(operator.endsWith("&") && target.text().matches("\\d+-?|-"))) {
            (operator.equals("<") ? current.reads() : current.writes()).add(target);
            if (operator.equals("<") && !in.since(start).startsWith("<(")) {
                variables.bind(Variables.INPUT, List.of(Word.quoted(Word.UNKNOWN)));
            }
        }
    }

    private void readHereDocuments() throws Unreadable {
        for (HereDocument document : List.copyOf(awaited)) {
            StringBuilder body = new StringBuilder();
            while (!in.atEnd()) {
                String line = document.expands() ? continuedLine() : in.restOfLine();
                if ((document.stripsTabs() ? line.replaceFirst("^\t+", "") : line).equals(document.end())) {
                    break;
                }

                body.append(line).append('\n');
            }
            StringBuilder value = document.expands() ? new StringBuilder() : body;
            if (document.expands()) {
                new ShellParser(body.toString(), findings, limits, variables).in.expandingText(value, "");
            }
            variables.bind(Variables.INPUT, List.of(new Word(value.toString(), document.expands(), false, true)));
            document.inputs().add(body.toString());
        }
        awaited.clear();
    }

    /** Bash joins continued lines before it looks for a document's end. Other shells do not, so the line is obscure. */
    private String continuedLine() {
        StringBuilder line = new StringBuilder();
        String piece = in.restOfLine();
        while (isContinued(piece) && !in.atEnd()) {
            obscure();
            line.append(piece, 0, piece.length() - 1);
            piece = in.restOfLine();
        }
        return line.append(piece).toString();
    }

    private static boolean isContinued(String line) {
        return line.replace("\\\\", "").endsWith("\\");
    }

    private void endChain() {
        endCommand(false);
        findings.chainStarts.add(findings.invocations.size());
    }

    private static boolean isBlank(Invocation command) {
        return Stream.of(command.words(), command.assigned(), command.reads(), command.writes())
                .allMatch(List::isEmpty);
    }

    private void endCommand(boolean pipesOn) {
        if (!isBlank(current)) {
            findings.invocations.add(current);
            findings.branches |= current.program().equals("cd") && (pipesOn || afterOr);
            afterOr = false;
        }
        if (inLoopHead) {
            variables.bind(current.assigned().get(current.assigned().size() - 1), current.arguments());
        } else if (!pipesOn && !current.words().isEmpty()) {
            printed.add(Word.quoted(variables.outputOf(current)));
        }
        inLoopHead = false;
        current = fresh(pipesOn ? variables.outputOf(current) : Invocation.UNPIPED);
    }

    /** A pipe passes on to the next line or subshell, if no command has taken it. */
    private String unreadInput() {
        return current.words().isEmpty() ? current.input() : Invocation.UNPIPED;
    }

    private static Invocation fresh(String input) {
        return new Invocation(
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                input,
                false);
    }
}
