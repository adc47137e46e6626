package dev.wick.front.tui.pane;

import dev.wick.base.Hunk;
import dev.wick.protocol.Command;
import dev.wick.protocol.Preview;
import dev.wick.protocol.RejectedChange;
import dev.wick.protocol.Report;
import dev.wick.text.Line;
import dev.wick.text.Role;
import dev.wick.text.Sanitizer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The hunks of one review, and what the user has said of each. */
final class Verdicts {
    enum Verdict {
        OPEN,
        KEPT,
        REJECTED
    }

    /** One hunk, or all of a file that cannot be split. With no file, it stands for the warnings. */
    static final class Item {
        final Preview.@Nullable File file;
        final List<Hunk> hunks;
        Verdict verdict = Verdict.OPEN;
        String comment = "";

        Item(Preview.@Nullable File file, List<Hunk> hunks) {
            this.file = file;
            this.hunks = hunks;
        }
    }

    private final long upTo;
    private final List<Item> items = new ArrayList<>();
    private final Map<String, List<Item>> byPath = new LinkedHashMap<>();

    Verdicts(Report.Unreviewed report) {
        upTo = report.upTo();
        if (!report.diff().warnings().isEmpty()) {
            items.add(new Item(null, List.of()));
        }
        for (Preview.File file : report.diff().files()) {
            List<Item> own = isWhole(file)
                    ? List.of(new Item(file, file.hunks()))
                    : file.hunks().stream()
                            .map(hunk -> new Item(file, List.of(hunk)))
                            .toList();
            items.addAll(own);
            byPath.put(file.path(), own);
        }
    }

    /** Hunks can be taken back one by one only if all are shown, and a new mode belongs to none of them. */
    static boolean isWhole(Preview.File file) {
        return file.action() != Preview.Action.CHANGE
                || file.hunks().isEmpty()
                || file.hiddenLines() > 0
                || !file.detail().isEmpty();
    }

    List<Item> items() {
        return items;
    }

    Map<String, List<Item>> byPath() {
        return byPath;
    }

    List<Item> sameFile(Item item) {
        return item.file == null ? List.of(item) : byPath.getOrDefault(item.file.path(), List.of());
    }

    Command.Review result() {
        List<RejectedChange> rejected = new ArrayList<>();
        List<String> unfinished = new ArrayList<>();
        byPath.forEach((path, own) -> {
            List<Item> unwanted = own.stream()
                    .filter(item -> item.verdict == Verdict.REJECTED)
                    .toList();
            if (unwanted.size() == own.size()) {
                rejected.add(new RejectedChange(path, List.of()));
            } else if (!unwanted.isEmpty()) {
                rejected.add(new RejectedChange(
                        path,
                        unwanted.stream().flatMap(item -> item.hunks.stream()).toList()));
            }
            if (own.stream().anyMatch(item -> item.verdict == Verdict.OPEN)) {
                unfinished.add(path);
            }
        });
        return new Command.Review(upTo, rejected, unfinished, comments());
    }

    /** A line for each comment. Taking hunks back moves lines, so the first changed line is quoted too. */
    String comments() {
        StringJoiner lines = new StringJoiner("\n");
        for (Item item : items) {
            if (item.file != null && !item.comment.isEmpty()) {
                lines.add(item.file.path() + (item.hunks.size() == 1 ? place(item.hunks.get(0)) : "") + ": "
                        + item.comment);
            }
        }
        return lines.toString();
    }

    private static String place(Hunk hunk) {
        int number = Math.max(1, hunk.newStart());
        int first = 0;
        int last = 0;
        String quote = "";
        for (String line : hunk.lines()) {
            if (line.startsWith("+") || line.startsWith("-")) {
                first = first == 0 ? number : first;
                last = line.startsWith("+") ? number : Math.max(first, last);
            }
            if (line.startsWith("+") && quote.isEmpty()) {
                quote = Line.of(Sanitizer.clean(line.substring(1)).strip(), Role.TEXT)
                        .truncated(40)
                        .text();
            }
            number += line.startsWith("+") || line.startsWith(" ") ? 1 : 0;
        }
        return ":" + first + (last > first ? "-" + last : "") + (quote.isEmpty() ? "" : " (`" + quote + "`)");
    }
}
