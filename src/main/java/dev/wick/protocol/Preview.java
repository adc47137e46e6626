package dev.wick.protocol;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Catalogue;
import dev.wick.base.Hunk;
import dev.wick.base.Phrase;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** What to show the user of a call before it runs. */
public sealed interface Preview {
    /** All of it as plain text. Programs that read the log rely on this form, and wick itself never parses it. */
    String text();

    /** The same form for a person, with wick's own words in their language. */
    default String text(Catalogue language) {
        return text();
    }

    record Text(Phrase words) implements Preview {
        @Override
        public String text() {
            return words.english();
        }

        @Override
        public String text(Catalogue language) {
            return language.text(words);
        }
    }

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
    record Diff(List<Phrase> warnings, List<File> files, List<Phrase> notes) implements Preview {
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
            return text(Catalogue.ENGLISH);
        }

        @Override
        public String text(Catalogue language) {
            StringBuilder text = new StringBuilder();
            warnings.forEach(warning -> text.append(line("!", language.text(warning))));
            for (File file : files) {
                text.append(line("#", language.text(file.heading())))
                        .append(Hunk.unified(file.hunks()))
                        .append(line("! ", language.text(file.warning())))
                        .append(line("\\ ", language.text(file.note())));
            }
            notes.forEach(note -> text.append(line("\\", language.text(note))));
            return text.toString();
        }

        private static String line(String mark, String text) {
            return text.isEmpty() ? "" : mark + text.replace("\n", "\\n") + "\n";
        }
    }

    /**
     * One file's change.
     *
     * @param detail what else changes, such as its mode, or empty
     * @param added counts all added lines, as {@code removed} does, even those that are not shown
     * @param hiddenLines how many lines of the diff come after {@code hunks}, and did not fit
     * @param note why it has no hunks, or empty
     */
    record File(
            Action action,
            String path,
            Phrase detail,
            int added,
            int removed,
            List<Hunk> hunks,
            int hiddenLines,
            Phrase note) {
        public Phrase heading() {
            return switch (action) {
                case EDIT -> Phrase.NONE;
                case CREATE -> phrase("create {0}{1}", path, detail);
                case CHANGE -> phrase("change {0}{1}", path, detail);
                case REMOVE -> phrase("remove {0}{1}", path, detail);
            };
        }

        public Phrase warning() {
            if (hiddenLines == 0) {
                return Phrase.NONE;
            }
            return Phrase.count(
                    hiddenLines,
                    "The diff is too long, so {1} more line is not shown.",
                    "The diff is too long, so {1} more lines are not shown.",
                    String.format(Locale.ROOT, "%,d", hiddenLines));
        }
    }

    enum Action {
        /** The file is the subject of its call, so it needs no heading. */
        EDIT,
        CREATE,
        CHANGE,
        REMOVE
    }

    static Preview text(Phrase words) {
        return new Text(words);
    }

    static Preview text(String text) {
        return new Text(Phrase.plain(text));
    }
}
