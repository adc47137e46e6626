package dev.wick.worktree;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Hunk;
import dev.wick.base.Phrase;
import dev.wick.os.file.Diff;
import dev.wick.protocol.Preview;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns git's patch between two trees into a preview. Every file is named, however many lines have to be left out. */
final class TreeDiff {
    private static final Pattern FILE = Pattern.compile("(?md)^diff --git ");
    private static final Pattern HUNK = Pattern.compile("@@ -(\\d+)(?:,(\\d+))? \\+(\\d+)(?:,(\\d+))? @@");

    private int room = Diff.PREVIEW_BYTES;

    private TreeDiff() {}

    static List<Preview.File> between(Git git, String from, String to) throws IOException {
        // The start of a patch that is too long to read still serves.
        String patch = git.attempt(
                        "",
                        "diff-tree",
                        "-r",
                        "-p",
                        "-M",
                        "--ignore-submodules=none",
                        "--no-ext-diff",
                        "--no-textconv",
                        from,
                        to)
                .output();
        Iterator<String> parts = Stream.of(FILE.split(patch, -1)).skip(1).iterator();
        TreeDiff diff = new TreeDiff();
        List<Preview.File> files = new ArrayList<>();
        for (Git.Change change : git.changes(from, to, true)) {
            String part = parts.hasNext() ? parts.next() : "";
            // A file that becomes a link has one part for each.
            files.add(
                    diff.file(change, change.kind() == 'T' && parts.hasNext() ? part + "diff\n" + parts.next() : part));
        }
        return files;
    }

    private Preview.File file(Git.Change change, String part) {
        List<Hunk> hunks = new ArrayList<>();
        int added = 0;
        int removed = 0;
        int hidden = 0;
        boolean inHunk = false;
        for (String line : part.split("\n", -1)) {
            Matcher header = HUNK.matcher(line);
            if (header.lookingAt()) {
                inHunk = true;
                if (hidden == 0) {
                    hunks.add(new Hunk(
                            number(header, 1),
                            number(header, 2),
                            number(header, 3),
                            number(header, 4),
                            new ArrayList<>()));
                }
            } else if (line.isEmpty() || line.startsWith("diff")) {
                inHunk = false;
            } else if (inHunk) {
                added += line.startsWith("+") ? 1 : 0;
                removed += line.startsWith("-") ? 1 : 0;
                if (hidden == 0 && line.length() < room) {
                    room -= line.length();
                    hunks.get(hunks.size() - 1).lines().add(line);
                } else {
                    hidden++;
                }
            }
        }
        Preview.Action action = switch (change.kind()) {
            case 'A' -> Preview.Action.CREATE;
            case 'D' -> Preview.Action.REMOVE;
            default -> Preview.Action.CHANGE;
        };
        Phrase note = part.isEmpty()
                ? phrase("The lines of this file and of those below are not shown, because there are too many.")
                : Phrase.NONE;
        return new Preview.File(
                action,
                change.path(),
                detailOf(change),
                added,
                removed,
                hunks,
                hidden,
                hunks.isEmpty() && part.contains("\nBinary") ? phrase("a binary file") : note);
    }

    private static Phrase detailOf(Git.Change change) {
        boolean hasNewMode = change.kind() == 'A'
                ? !change.newMode().equals("100644")
                : change.kind() != 'D' && !change.oldMode().equals(change.newMode());
        Phrase mode = change.newMode().equals("120000")
                ? phrase("(a link)")
                : phrase("(mode {0})", change.newMode().substring(3));
        Phrase detail = Phrase.join(
                " ",
                List.of(
                        change.kind() == 'R' ? phrase("(was {0})", change.from()) : Phrase.NONE,
                        hasNewMode ? mode : Phrase.NONE));
        return detail.isEmpty() ? detail : Phrase.join("", List.of(" ", detail));
    }

    private static int number(Matcher header, int group) {
        return header.group(group) == null ? 1 : Integer.parseInt(header.group(group));
    }
}
