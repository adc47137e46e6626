package dev.wick.protocol;

import dev.wick.base.Hunk;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.Untranslated;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Brings an event of an older log up to date as it loads. Such logs have some facts only as English text, and only this reads it. */
@Untranslated
final class OldLogs {
    private static final Pattern WORKSPACE = Pattern.compile("\nWorkspace: (.*)\n");
    private static final Pattern SKIPPED = Pattern.compile("(.*) \\((ignored|too large)\\)");

    private OldLogs() {}

    static Json upgrade(Json entry) {
        String type = entry.get("type").text();
        if (type.equals("prefix_set") && !entry.get("workspace").isPresent()) {
            Matcher workspace = WORKSPACE.matcher(entry.get("system").text());
            boolean sandboxed = entry.get("tools").items().stream()
                    .anyMatch(tool -> tool.get("name").text().equals("bash")
                            && tool.get("description").text().contains("Commands are sandboxed"));
            return entry.with("sandboxed", sandboxed).with("workspace", workspace.find() ? workspace.group(1) : "");
        }
        if (type.equals("files_changed")
                && !entry.get("started").isPresent()
                && !entry.get("sources").isPresent()) {
            return entry.with("sources", sourcesAmong(entry.get("skipped").items(Json::text)));
        }
        return entry.get("preview").isPresent() ? entry.with("preview", preview(entry.get("preview"))) : entry;
    }

    /** A file that was not recorded may have become one of the new files. */
    private static List<Json> sourcesAmong(List<String> skipped) {
        return skipped.stream()
                .map(SKIPPED::matcher)
                .filter(Matcher::matches)
                .map(name ->
                        Codec.write(new FileSource(name.group(1), FileSource.Fate.KEPT, "", -1, ""), FileSource.class))
                .toList();
    }

    private static Json preview(Json stored) {
        String kind = stored.get("kind").text();
        if (kind.equals("diff") && !stored.get("files").isPresent()) {
            return Codec.write(diff(stored.get("text").text()), Preview.class);
        }
        if (kind.equals("checklist") && !stored.get("items").isPresent()) {
            return Codec.write(checklist(stored.get("text").text()), Preview.class);
        }
        return stored;
    }

    private static Preview checklist(String text) {
        List<Preview.Item> items = new ArrayList<>();
        for (String line : text.split("\n", -1)) {
            Stream.of(Preview.Status.values())
                    .filter(status -> line.startsWith(status.mark))
                    .forEach(status -> items.add(new Preview.Item(status, line.substring(status.mark.length()))));
        }
        return new Preview.Checklist(items);
    }

    private static Preview diff(String text) {
        List<Phrase> warnings = new ArrayList<>();
        List<Phrase> notes = new ArrayList<>();
        List<Preview.File> files = new ArrayList<>();
        Pattern header = Pattern.compile("@@ -(\\d{1,9}),(\\d{1,9}) \\+(\\d{1,9}),(\\d{1,9}) @@");
        for (String part : text.split("(?<=\n)(?=#)", -1)) {
            String[] heading = {"edit", ""};
            List<Hunk> hunks = new ArrayList<>();
            String note = "";
            for (String line : part.split("\n", -1)) {
                Matcher numbers = header.matcher(line);
                if (numbers.matches()) {
                    IntUnaryOperator at = group -> Integer.parseInt(numbers.group(group));
                    hunks.add(new Hunk(
                            at.applyAsInt(1), at.applyAsInt(2), at.applyAsInt(3), at.applyAsInt(4), new ArrayList<>()));
                } else if (line.startsWith("#") && line.contains(" ")) {
                    heading = line.substring(1).split(" ", 2);
                } else if (line.startsWith("!")) {
                    warnings.add(Phrase.plain(line.substring(1)));
                } else if (line.startsWith("\\") && !line.startsWith("\\ ")) {
                    notes.add(Phrase.plain(line.substring(1)));
                } else if (line.startsWith("\\") && hunks.isEmpty()) {
                    note = line.substring(2);
                } else if (!line.isEmpty() && !hunks.isEmpty()) {
                    hunks.get(hunks.size() - 1).lines().add(line);
                }
            }
            if (!heading[1].isEmpty() || !hunks.isEmpty()) {
                Preview.Action action = Json.of(heading[0]).asEnum(Preview.Action.CHANGE);
                files.add(new Preview.File(
                        action,
                        heading[1],
                        Phrase.NONE,
                        count(hunks, "+"),
                        count(hunks, "-"),
                        hunks,
                        0,
                        Phrase.plain(note)));
            }
        }
        return new Preview.Diff(warnings, files, notes);
    }

    private static int count(List<Hunk> hunks, String sign) {
        return (int) hunks.stream()
                .flatMap(hunk -> hunk.lines().stream())
                .filter(line -> line.startsWith(sign))
                .count();
    }
}
