package dev.wick.policy;

import dev.wick.protocol.Glob;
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
 */
public record Rule(String text, String subject, String pattern) {
    static final String RUN = "run";
    static final String READ = "read";
    static final String WRITE = "write";
    static final String WEB = "web";

    private static final Pattern FORM = Pattern.compile("(?s)\\s*([\\w*-]+)\\s*(?:\\((.+)\\))?\\s*");

    /** Empty if {@code text} does not have the form of a rule. */
    public static Optional<Rule> parse(String text) {
        Matcher form = FORM.matcher(text);
        if (!form.matches()) {
            return Optional.empty();
        }
        String name = form.group(1).toLowerCase(Locale.ROOT);
        String pattern = Objects.requireNonNullElse(form.group(2), "").strip();
        String subject = switch (name) {
            case "bash" -> RUN;
            case "read" -> READ;
            case "edit", "write" -> WRITE;
            case "webfetch" -> WEB;
            case "grep" -> "grep_files";
            case "glob" -> "glob_files";
            default -> name;
        };
        // With a pattern, the name of one file or command tool stands for them all, or the next would get around it.
        String widened = switch (subject) {
            case "read_file", "list_dir", "grep_files", "glob_files" -> READ;
            case "write_file", "edit_file" -> WRITE;
            case "git", "process_start" -> RUN;
            default -> subject;
        };
        return Optional.of(new Rule(
                text.strip(),
                pattern.isEmpty() ? subject : widened,
                name.equals("git") && !pattern.isEmpty() ? "git " + pattern : pattern));
    }

    /** "mcp__SERVER" covers all of that server's tools. */
    boolean coversTool(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        return coversAll()
                && (Glob.nameMatches(subject, lower)
                        || (subject.startsWith("mcp__") && lower.startsWith(subject + "__")));
    }

    boolean coversAll() {
        return pattern.isEmpty() || pattern.equals("*");
    }

    /** A final " *" or ":*" also matches no arguments. Only {@code *} is special. */
    boolean coversCommand(String command) {
        String glob = Glob.quote(pattern.replaceFirst(":\\*$", " *")).replace("\\*", "*");
        return subject.equals(RUN)
                && (coversAll()
                        || Glob.nameMatches(glob, command)
                        || (glob.endsWith(" *") && Glob.nameMatches(glob, command + " ")));
    }

    boolean namesProgram() {
        return !coversAll() && !pattern.split("[ :]", 2)[0].contains("*");
    }

    /** As in .gitignore: a bare name matches at any depth, a path starts at the workspace, and a folder covers its content. */
    Predicate<String> paths(String kind, Places places) {
        if (!subject.equals(kind) || pattern.isEmpty()) {
            return path -> subject.equals(kind);
        }
        String glob = pattern.replaceFirst("(?<=.)/+$", "");
        String root = Glob.quote(places.root().equals("/") ? "" : places.root());
        Stream<String> readings = glob.startsWith("~/")
                ? Stream.of(Glob.quote(places.home()) + glob.substring(1))
                : glob.startsWith("//")
                        ? Stream.of(glob.substring(1))
                        : glob.startsWith("/")
                                ? Stream.of(glob, root + glob)
                                : glob.contains("/")
                                        ? Stream.of(root + "/" + glob.replaceFirst("^\\./", ""))
                                        : Stream.of(root + "/**/" + glob);
        List<Glob> globs = readings.map(reading -> reading.replaceFirst("/\\*\\*$", ""))
                .flatMap(reading -> Stream.of(new Glob(reading), new Glob(reading + "/**")))
                .toList();
        return path -> globs.stream().anyMatch(each -> each.matches(path));
    }

    boolean coversPath(String kind, String path, Places places) {
        return paths(kind, places).test(path);
    }

    /** The pattern is "domain:HOST" or a URL. */
    boolean coversUrl(String tool, String url) {
        String host = WebAddress.hostOf(url);
        return (subject.equals(WEB) || subject.equals(tool))
                && (coversAll()
                        || (pattern.contains("://")
                                ? Glob.nameMatches(pattern, url)
                                : Glob.nameMatches(
                                        pattern.replaceFirst("^domain:", "").toLowerCase(Locale.ROOT), host)));
    }
}
