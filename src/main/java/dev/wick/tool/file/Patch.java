package dev.wick.tool.file;

import dev.wick.tool.ToolException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The text that apply_patch takes, read into one section for each file. */
final class Patch {
    static final String BEGIN = "*** Begin Patch";

    private static final String END = "*** End Patch";
    private static final int MAX_FILES = 200;
    private static final Pattern HEADING = Pattern.compile("\\*\\*\\* (Add|Delete|Update) File:(.*)");
    private static final String MOVE = "*** Move to:";
    /** A unified diff's line numbers are often wrong, and are not needed. */
    private static final Pattern CHUNK_START = Pattern.compile("^@@(?: -\\d+(?:,\\d+)? \\+\\d+(?:,\\d+)? @@| *@@$)?");

    private static final Pattern WRAPPER = Pattern.compile("(?:apply_?patch *)?<<-? *['\"]?\\w+['\"]?|```\\w*");

    enum Action {
        ADD,
        DELETE,
        UPDATE
    }

    /** {@code moveTo} is "" for a file that stays. A new file has one chunk. */
    record Section(Action action, String path, String moveTo, List<Chunk> chunks) {}

    /**
     * @param anchor a line to find first, or ""
     * @param lines each starts with a space, "-" or "+"
     * @param atEnd whether it must match the end of the file
     */
    record Chunk(String anchor, List<String> lines, boolean atEnd) {
        List<String> before() {
            return without('+');
        }

        List<String> after() {
            return without('-');
        }

        private List<String> without(char sign) {
            return lines.stream()
                    .filter(line -> line.charAt(0) != sign)
                    .map(line -> line.substring(1))
                    .toList();
        }
    }

    private final List<String> lines;
    private int at = 1;

    private Patch(List<String> lines) {
        this.lines = lines;
    }

    static List<Section> parse(String text) throws ToolException {
        List<String> lines = List.of(text.strip().split("\r?\n", -1));
        if (lines.size() > 2
                && WRAPPER.matcher(lines.get(0).strip()).matches()
                && lines.get(lines.size() - 1).matches(" *(\\w+|```)")) {
            lines = lines.subList(1, lines.size() - 1);
        }
        if (!lines.get(0).strip().equals(BEGIN)
                || !lines.get(lines.size() - 1).strip().equals(END)) {
            throw new ToolException("A patch starts with the line \"" + BEGIN + "\" and ends with the line \"" + END
                    + "\". Nothing was changed.");
        }
        return new Patch(lines.subList(0, lines.size() - 1)).sections();
    }

    private List<Section> sections() throws ToolException {
        List<Section> sections = new ArrayList<>();
        while (at < lines.size()) {
            Matcher heading = HEADING.matcher(lines.get(at).strip());
            if (lines.get(at).isBlank()) {
                at++;
            } else if (heading.matches() && !heading.group(2).isBlank()) {
                at++;
                sections.add(section(
                        Action.valueOf(heading.group(1).toUpperCase(Locale.ROOT)),
                        heading.group(2).strip()));
            } else {
                throw wrong("should be \"*** Add File: PATH\", \"*** Update File: PATH\" or \"*** Delete File: PATH\"");
            }
        }
        if (sections.isEmpty() || sections.size() > MAX_FILES) {
            throw new ToolException("A patch must name from 1 to " + MAX_FILES + " files. Nothing was changed.");
        }
        return sections;
    }

    private Section section(Action action, String path) throws ToolException {
        if (action == Action.DELETE) {
            return new Section(action, path, "", List.of());
        }
        if (action == Action.ADD) {
            return new Section(action, path, "", List.of(new Chunk("", body("+", "should start with +"), false)));
        }
        String moveTo = "";
        if (next().startsWith(MOVE)) {
            moveTo = lines.get(at++).strip().substring(MOVE.length()).strip();
        }
        List<Chunk> chunks = new ArrayList<>();
        // Each round takes at least one line, since a body stops only at what this test or the anchor takes.
        while (at < lines.size()
                && !lines.get(at).startsWith("*** ")
                && !HEADING.matcher(next()).matches()) {
            String anchor = lines.get(at).startsWith("@@")
                    ? CHUNK_START
                            .matcher(lines.get(at++).strip())
                            .replaceFirst("")
                            .strip()
                    : "";
            List<String> body = body(" -+", "should start with a space, - or +");
            boolean atEnd = next().equals("*** End of File");
            at += atEnd ? 1 : 0;
            chunks.add(new Chunk(anchor, body, atEnd));
        }
        if (moveTo.isEmpty() && chunks.stream().allMatch(chunk -> chunk.lines().isEmpty())) {
            throw new ToolException("The patch has no lines for " + path + ". Nothing was changed.");
        }
        return new Section(action, path, moveTo, chunks);
    }

    /** An empty line counts as one with the first of {@code signs}, except at the end. */
    private List<String> body(String signs, String rule) throws ToolException {
        List<String> body = new ArrayList<>();
        int filled = 0;
        for (;
                at < lines.size()
                        && !lines.get(at).startsWith("*** ")
                        && !lines.get(at).startsWith("@@");
                at++) {
            String line = lines.get(at);
            if (line.isEmpty()) {
                body.add(signs.substring(0, 1));
            } else if (signs.indexOf(line.charAt(0)) >= 0) {
                body.add(line);
                filled = body.size();
            } else if (HEADING.matcher(line.strip()).matches()) {
                break;
            } else if (!line.equals("\\ No newline at end of file")) {
                throw wrong(rule);
            }
        }
        return body.subList(0, filled);
    }

    private String next() {
        return at < lines.size() ? lines.get(at).strip() : "";
    }

    private ToolException wrong(String rule) {
        return new ToolException("Line " + (at + 1) + " of the patch " + rule + ". Nothing was changed.");
    }
}
