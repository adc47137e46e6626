package dev.wick.policy.rule;

import dev.wick.base.Glob;
import dev.wick.protocol.ClaudeCode;
import dev.wick.protocol.ToolNames;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A permission rule such as {@code Bash(git diff *)}, {@code Read(.env)} or {@code clipboard_get}.
 *
 * @param subject "run", "read", "write", "web", or the name of any other tool
 * @param pattern "" for every use
 * @param folder where its paths start, for a rule from a folder above the workspace; otherwise ""
 */
public record Rule(String text, String subject, String pattern, String folder) {
    public static final String RUN = "run";
    public static final String READ = "read";
    public static final String WRITE = "write";
    static final String WEB = "web";

    /** Input methods and pasted text bring spaces that only look like the plain one, and marks that have no width. */
    private static final String BLANK = "[\\s\\p{Z}\\p{Cf}]";

    private static final Pattern FORM =
            Pattern.compile("(?s)_*+([\\w*-]+)_*+(?:\\((?=.+\\))_*+(.*?)_*\\))?_*".replace("_", BLANK));

    /** Empty if {@code text} does not have the form of a rule. */
    public static Optional<Rule> parse(String text) {
        Matcher form = FORM.matcher(ToolNames.ruleMeantBy(text));
        if (!form.matches()) {
            return Optional.empty();
        }
        String name = form.group(1).toLowerCase(Locale.ROOT);
        String pattern = Objects.requireNonNullElse(form.group(2), "").strip();
        String subject = ToolNames.subjectOfRule(name);
        // With a pattern, the name of one file or command tool stands for them all, or the next would get around it.
        String widened = ToolNames.accessOf(subject);
        return Optional.of(new Rule(
                text.strip(),
                pattern.isEmpty() ? subject : widened,
                name.equals("git") && !pattern.isEmpty() ? "git " + pattern : pattern,
                ""));
    }

    /** Whether a text is a rule whose pattern wick can hold against a call. */
    public static boolean canMatch(String text) {
        return parse(text).isPresent()
                && !ToolNames.ruleMeantBy(text)
                        .strip()
                        .matches(ClaudeCode.table("settings")
                                .get("rulesNotMatched")
                                .text());
    }

    Rule startingAt(String otherFolder) {
        return new Rule(text, subject, pattern, otherFolder);
    }

    /** "mcp__SERVER" covers all of that server's tools. */
    public boolean coversTool(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        return coversAll()
                && (Glob.nameMatches(subject, lower)
                        || text.equalsIgnoreCase(name) // a script may be named like an alias
                        || (subject.startsWith("mcp__") && lower.startsWith(subject + "__")));
    }

    public boolean coversAll() {
        return pattern.isEmpty() || pattern.equals("*");
    }

    /** A final " *" or ":*" also matches no arguments. Only {@code *} is special. */
    public boolean coversCommand(String command) {
        return subject.equals(RUN) && (coversAll() || patterns().anyMatch(each -> commandMatches(each, command)));
    }

    /** For a rule that denies or asks: ":*" may also stand inside the pattern, or be meant as written, as in "test:*" for "test:unit". */
    public boolean restrictsCommand(String command) {
        if (!subject.equals(RUN) || !pattern.contains(":*")) {
            return coversCommand(command);
        }
        return patterns()
                .flatMap(each ->
                        Stream.of(each, each + "*", each.replace("=:*", "=*").replace(":*", " *")))
                .anyMatch(each -> commandMatches(each, command));
    }

    private static boolean commandMatches(String pattern, String command) {
        String glob = Glob.quote(pattern.replaceFirst(":\\*$", " *")).replace("\\*", "*");
        return Glob.nameMatches(glob, command) || (glob.endsWith(" *") && Glob.nameMatches(glob, command + " "));
    }

    /** The pattern as it looks, and as it is written, since a file's name may really hold an unusual space. */
    private Stream<String> patterns() {
        if (pattern.chars().allMatch(c -> c >= ' ' && c <= '~') && !pattern.contains("  ")) {
            return Stream.of(pattern);
        }
        return Stream.of(pattern, pattern.replaceAll("\\p{Cf}", "").replaceAll(BLANK + "+", " "));
    }

    public boolean namesProgram() {
        return !coversAll() && !pattern.split(BLANK + "|:", 2)[0].contains("*");
    }

    /** For a rule that denies or asks: it also covers the other spellings that the file system takes for a path. */
    public Predicate<String> pathsInAnyCase(String kind, Places places) {
        if (!subject.equals(kind) || pattern.isEmpty()) {
            return path -> subject.equals(kind);
        }
        List<String> roots = new ArrayList<>(places.folders());
        if (!folder.isEmpty()) {
            roots.add(folder);
        }
        List<String> globs = globs(patterns().flatMap(Rule::asInAShell).map(Rule::atAnyDepth), places, roots)
                .flatMap(glob -> otherReadings(glob, places))
                .distinct()
                .toList();
        Predicate<String> folded = anyOf(globs.stream().map(Rule::folded));
        Predicate<String> covered =
                anyOf(globs.stream()).or(path -> folded.test(folded(path)) && places.ignoresCase(path));
        return covered.or(path -> places.twinOf(path).filter(covered).isPresent());
    }

    /** For a rule that allows. One that names a path, such as src/**, does not spread to the folders that were added. */
    public boolean coversPath(String kind, String path, Places places) {
        List<String> roots = pattern.contains("/") ? List.of(places.root()) : places.folders();
        return subject.equals(kind)
                && (pattern.isEmpty() || anyOf(globs(patterns(), places, roots)).test(path));
    }

    private static Stream<String> globs(Stream<String> patterns, Places places, List<String> roots) {
        return patterns.flatMap(each ->
                        roots.stream().flatMap(root -> absolute(each.replaceFirst("(?<=.)/+$", ""), root, places)))
                .map(glob -> glob.replaceFirst("/\\*\\*$", ""));
    }

    /** As Claude Code reads a rule that restricts, "secrets/**" means every folder of that name. */
    private static String atAnyDepth(String glob) {
        return glob.matches("(?!(~|\\.\\.?)/)[^/]+/\\*\\*") ? "**/" + glob : glob;
    }

    /** Also reads braces and $HOME. A rule that allows does not, since wick may have made it from a folder's real name. */
    private static Stream<String> asInAShell(String glob) {
        if (!glob.contains("{") && !glob.startsWith("$")) {
            return Stream.of(glob);
        }
        String fromHome = glob.replaceFirst("^\\$(HOME|\\{HOME})/", "~/");
        return Stream.concat(Stream.of(glob), Glob.alternatives(fromHome).orElse(List.of()).stream());
    }

    /** Brackets may be part of a name, as in app/[id], and a path from outside the workspace may go through a link. */
    private static Stream<String> otherReadings(String glob, Places places) {
        Stream<String> readings = Stream.of(glob, glob.replace("\\[", "[").replace("[", "\\["));
        if (glob.startsWith(places.root() + "/")) {
            return readings;
        }
        String fixed = glob.replaceFirst("(?s)/[^/]*[*?\\[\\\\].*", "");
        return fixed.isEmpty()
                ? readings
                : Stream.concat(
                        readings, Stream.of(Glob.quote(places.find(fixed).real()) + glob.substring(fixed.length())));
    }

    /** A glob for a folder covers all that is in it. */
    private static Predicate<String> anyOf(Stream<String> globs) {
        List<Glob> all = globs.flatMap(glob -> Stream.of(new Glob(glob), new Glob(glob + "/**")))
                .toList();
        return path -> all.stream().anyMatch(each -> each.matches(path));
    }

    /** As in .gitignore: a bare name matches at any depth, and a path starts at the workspace. */
    private static Stream<String> absolute(String glob, String folder, Places places) {
        String root = Glob.quote(folder.equals("/") ? "" : folder);
        if (glob.startsWith("~/")) {
            return Stream.of(Glob.quote(places.home()) + glob.substring(1));
        }
        if (glob.startsWith("../")) {
            String parent = folder.substring(0, Math.max(1, folder.lastIndexOf('/')));
            String rest = glob.substring("../".length());
            return absolute(rest.startsWith("../") ? rest : "./" + rest, parent, places);
        }
        if (glob.startsWith("/")) {
            return glob.startsWith("//") ? Stream.of(glob.substring(1)) : Stream.of(glob, root + glob);
        }
        return Stream.of(glob.contains("/") ? root + "/" + glob.replaceFirst("^\\./", "") : root + "/**/" + glob);
    }

    private static String folded(String path) {
        return Normalizer.normalize(path, Normalizer.Form.NFC).toLowerCase(Locale.ROOT);
    }

    /** For a rule such as {@code Agent(reviewer)}. {@code tool} is the one that starts sub-agents. */
    public boolean coversRole(String tool, String role) {
        if (!subject.equals(tool)) {
            return false;
        }
        String named = pattern.toLowerCase(Locale.ROOT);
        String lower = role.toLowerCase(Locale.ROOT);
        return Glob.nameMatches(named, lower)
                || lower.equals(ClaudeCode.table("roles").get(named).text());
    }

    /** The pattern is "domain:HOST" or a URL. */
    public boolean coversUrl(String tool, String url) {
        String host = WebAddress.hostOf(url);
        return (subject.equals(WEB) || subject.equals(tool))
                && (coversAll()
                        || (pattern.contains("://")
                                ? Glob.nameMatches(pattern, url)
                                : Glob.nameMatches(
                                        pattern.replaceAll(BLANK, "")
                                                .replaceFirst("^domain:", "")
                                                .toLowerCase(Locale.ROOT),
                                        host)));
    }
}
