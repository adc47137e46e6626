package dev.wick.knowledge;

import dev.wick.protocol.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A Markdown file's leading YAML block, as far as skills and commands use it: top-level text values. */
record FrontMatter(Map<String, String> fields, String body) {
    private static final Pattern FIELD = Pattern.compile("([\\w-]+)\\s*:(.*)");

    static FrontMatter parse(String text) {
        List<String> lines = text.strip().lines().toList();
        int end = IntStream.range(1, lines.size())
                .filter(i -> lines.get(i).stripTrailing().equals("---"))
                .findFirst()
                .orElse(-1);
        if (end < 0 || !lines.get(0).strip().equals("---")) {
            return new FrontMatter(Map.of(), text.strip());
        }
        Map<String, String> fields = new HashMap<>();
        String key = "";
        for (String line : lines.subList(1, end)) {
            Matcher field = FIELD.matcher(line);
            if (field.matches()) {
                key = field.group(1).toLowerCase(Locale.ROOT);
                fields.put(key, field.group(2).strip().replaceFirst("^[>|][+-]?$", ""));
            } else if (!line.startsWith("#")) {
                fields.merge(key, line.strip(), (start, more) -> (start + " " + more).strip());
            }
        }
        fields.replaceAll((name, value) -> unquoted(value));
        return new FrontMatter(
                fields, String.join("\n", lines.subList(end + 1, lines.size())).strip());
    }

    /** The field, or else the body's first line. */
    String description() {
        String given = fields.getOrDefault("description", "");
        return given.isEmpty() ? body.lines().findFirst().orElse("").replaceFirst("^#+\\s*", "") : given;
    }

    private static String unquoted(String value) {
        if (value.length() > 1 && value.startsWith("'") && value.endsWith("'")) {
            return value.substring(1, value.length() - 1).replace("''", "'");
        }
        return value.startsWith("\"") ? Json.parseOrAbsent(value).text(value) : value;
    }
}
