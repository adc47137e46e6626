package dev.wick.knowledge;

import dev.wick.protocol.ToolNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A Markdown file's leading YAML block, as far as skills and commands use it: top-level text values.
 *
 * @param fields by their names without case and hyphens, since each agent spells them in its own way
 * @param otherLines the lines of the block that start no field
 */
record FrontMatter(Map<String, String> fields, List<String> otherLines, String body) {
    private static final Pattern FIELD = Pattern.compile("(?s)([\"']?)([\\w-]++)\\1\\s*+:(.*)");
    private static final Pattern BLOCK_HEADER = Pattern.compile("[>|][1-9+-]{0,2}");
    private static final Pattern COMMENT = Pattern.compile("(?s)(?<!\\S)#.*");
    private static final Pattern QUOTED =
            Pattern.compile("(?s)('(?:[^']|'')*+'|\"(?:[^\"\\\\]|\\\\.)*+\")(?:\\s++#.*)?");
    private static final Pattern ITEM = Pattern.compile("\"[^\"]*+\"|'[^']*+'|(?:\\{[^{}]*+}|\\([^()]*+\\)|[^\\s,])++");
    private static final Pattern ESCAPE =
            Pattern.compile("(?s)\\\\(?:x\\p{XDigit}{2}|u\\p{XDigit}{4}|U000\\p{XDigit}{5}|[\"\\\\/ nrt])");

    static FrontMatter parse(String text) {
        List<String> lines = text.strip().lines().toList();
        int end = IntStream.range(1, lines.size())
                .filter(i -> List.of("---", "...").contains(lines.get(i).stripTrailing()))
                .findFirst()
                .orElse(-1);
        if (end < 0 || !lines.get(0).strip().equals("---")) {
            return new FrontMatter(Map.of(), List.of(), text.strip());
        }
        Map<String, List<String>> linesByField = new HashMap<>();
        List<String> otherLines = new ArrayList<>();
        List<String> valueLines = new ArrayList<>();
        for (String line :
                String.join("\n", lines.subList(1, end)).stripIndent().lines().toList()) {
            Matcher field = FIELD.matcher(line);
            if (field.matches()) {
                valueLines = new ArrayList<>(
                        List.of(field.group(3).replace('\u00a0', ' ').strip()));
                linesByField.put(ToolNames.plain(field.group(2)), valueLines);
            } else if (!line.startsWith("#")) {
                valueLines.add(line.strip());
                otherLines.add(line.strip());
            }
        }
        Map<String, String> fields = new HashMap<>();
        linesByField.forEach((name, written) -> fields.put(name, valueOf(written)));
        return new FrontMatter(
                fields,
                otherLines,
                String.join("\n", lines.subList(end + 1, lines.size())).strip());
    }

    /** Whether the block was begun and never ended, so that its fields were taken for the body. */
    boolean isUnclosed() {
        List<String> start = body.lines().limit(2).map(String::strip).toList();
        return fields.isEmpty()
                && start.size() == 2
                && start.get(0).equals("---")
                && FIELD.matcher(start.get(1)).matches();
    }

    /** One word, so that it can be typed as a command. */
    String name(String otherwise) {
        return (text("name").isBlank() ? otherwise : text("name")).strip().replaceAll("\\s+", "-");
    }

    /** The field, or else the body's first line. */
    String description() {
        String given = fields.getOrDefault("description", "");
        return given.isEmpty() ? body.lines().findFirst().orElse("").replaceFirst("^#+\\s*", "") : given;
    }

    String text(String field) {
        return fields.getOrDefault(ToolNames.plain(field), "");
    }

    boolean isOn(String field) {
        return text(field).matches("(?i)true|yes|on");
    }

    /** The items of a list, in either style, or of a text with commas or spaces between them. */
    List<String> list(String field) {
        String items = text(field).replaceFirst("(?s)^\\[(.*)]$", "$1");
        return ITEM.matcher(items)
                .results()
                .map(item -> item.group().replaceFirst("(?s)^([\"'])(.*)\\1$", "$2"))
                .filter(item -> !item.isEmpty() && !item.equals("-"))
                .toList();
    }

    /** The lines of a value become one, in whichever style it is written. */
    private static String valueOf(List<String> lines) {
        if (BLOCK_HEADER.matcher(withoutComment(lines.get(0))).matches()) {
            return joined(lines.stream().skip(1));
        }
        Matcher quoted = QUOTED.matcher(
                joined(lines.stream().dropWhile(line -> withoutComment(line).isEmpty())));
        return quoted.matches()
                ? unquoted(quoted.group(1))
                : joined(lines.stream().map(FrontMatter::withoutComment));
    }

    private static String joined(Stream<String> lines) {
        return String.join(" ", lines.filter(line -> !line.isEmpty()).toList());
    }

    private static String withoutComment(String line) {
        return COMMENT.matcher(line).replaceFirst("").strip();
    }

    private static String unquoted(String quoted) {
        String content = quoted.substring(1, quoted.length() - 1);
        return quoted.startsWith("'")
                ? content.replace("''", "'")
                : ESCAPE.matcher(content).replaceAll(escape -> Matcher.quoteReplacement(unescaped(escape.group())));
    }

    private static String unescaped(String escape) {
        return switch (escape.charAt(1)) {
            case 'x', 'u', 'U' -> Character.toString(Integer.parseInt(escape.substring(2), 16));
            case 'n', 'r', 't' -> escape.translateEscapes();
            default -> escape.substring(1);
        };
    }
}
