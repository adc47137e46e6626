package dev.wick.protocol;

import dev.wick.base.Hunk;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** What to show the user of a call before it runs. */
public sealed interface Preview {
    /** All of it as plain text. Programs that read the log rely on this form, and wick itself never parses it. */
    String text();

    record Text(String text) implements Preview {}

    record Command(String text) implements Preview {}

    record Checklist(List<Item> items) implements Preview {
        @Override
        public String text() {
            return items.stream().map(item -> item.status().mark + item.text()).collect(Collectors.joining("\n"));
        }

        public long done() {
            return items.stream().filter(item -> item.status() == Status.DONE).count();
        }
    }

    record Item(Status status, String text) {}

    enum Status {
        PENDING("[ ] "),
        IN_PROGRESS("[>] "),
        DONE("[x] ");

        final String mark;

        Status(String mark) {
            this.mark = mark;
        }
    }

    /** Changes to files. The warnings stand above them, and the notes below. */
    record Diff(List<String> warnings, List<File> files, List<String> notes) implements Preview {
        public int added() {
            return files.stream().mapToInt(File::added).sum();
        }

        public int removed() {
            return files.stream().mapToInt(File::removed).sum();
        }

        public static Diff of(File file) {
            return new Diff(List.of(), List.of(file), List.of());
        }

        @Override
        public String text() {
            StringBuilder text = new StringBuilder();
            warnings.forEach(warning -> text.append(line("!", warning)));
            for (File file : files) {
                text.append(line("#", file.heading()))
                        .append(Hunk.unified(file.hunks()))
                        .append(line("! ", file.warning()))
                        .append(line("\\ ", file.note()));
            }
            notes.forEach(note -> text.append(line("\\", note)));
            return text.toString();
        }

        private static String line(String mark, String text) {
            return text.isEmpty() ? "" : mark + text.replace("\n", "\\n") + "\n";
        }
    }

    /**
     * One file's change.
     *
     * @param detail what else changes, such as its mode, or ""
     * @param added counts all added lines, as {@code removed} does, even those that are not shown
     * @param hiddenLines how many lines of the diff come after {@code hunks}, and did not fit
     * @param note why it has no hunks, or ""
     */
    record File(
            Action action,
            String path,
            String detail,
            int added,
            int removed,
            List<Hunk> hunks,
            int hiddenLines,
            String note) {
        public String heading() {
            return action == Action.EDIT ? "" : action.name().toLowerCase(Locale.ROOT) + " " + path + detail;
        }

        public String warning() {
            if (hiddenLines == 0) {
                return "";
            }
            String lines = hiddenLines == 1 ? "line is" : "lines are";
            return String.format(Locale.ROOT, "The diff is too long, so %,d more %s not shown.", hiddenLines, lines);
        }
    }

    enum Action {
        /** The file is the subject of its call, so it needs no heading. */
        EDIT,
        CREATE,
        CHANGE,
        REMOVE
    }

    static Preview text(String text) {
        return new Text(text);
    }
}
