package dev.wick.undo.store;

import static dev.wick.base.Phrase.phrase;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.wick.base.Phrase;
import dev.wick.os.file.FileStat;
import dev.wick.os.file.TextFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/**
 * The parts of a repository that undo does not restore. They are read from git's files, because running git could start
 * a program that the repository names.
 *
 * @param stash the start of each entry's id
 */
public record GitState(String head, String index, List<String> stash) {

    private static final int ENTRY_HEAD_BYTES = 62;

    /** Reads repositories, and reads an index again only when its file has changed. */
    public static final class Reader {
        private final Map<Path, Map.Entry<FileStat, String>> indexes = new HashMap<>();

        /** {@code dotGit} is the folder, or the file that points to it from a worktree or submodule. */
        public GitState read(Path dotGit) {
            Path own = Files.isDirectory(dotGit)
                    ? dotGit
                    : follow(requireNonNull(dotGit.getParent()), text(dotGit).replaceFirst("^gitdir:\\s*", ""));
            Path common = follow(own, text(own.resolve("commondir")));
            String head = text(own.resolve("HEAD"));
            String commit = head.startsWith("ref: ") ? commitOf(common, head.substring("ref: ".length())) : "";
            return new GitState(
                    head + commit + text(common.resolve("reftable/tables.list")),
                    index(own.resolve("index")),
                    text(common.resolve("logs/refs/stash"))
                            .lines()
                            .map(line -> line.replaceFirst("^\\S+ (\\S{1,10}).*", "$1"))
                            .toList());
        }

        private String index(Path file) {
            Optional<FileStat> stat = FileStat.find(file);
            if (stat.isEmpty()) {
                return "";
            }
            Map.Entry<FileStat, String> last = indexes.get(file);
            if (last == null || !last.getKey().equals(stat.get())) {
                last = Map.entry(stat.get(), staged(file, stat.get()));
                indexes.put(file, last);
            }
            return last.getValue();
        }
    }

    /** The .git of the repository that a folder lies in. */
    public static Optional<Path> findAbove(Path folder) {
        return Stream.iterate(folder, Objects::nonNull, Path::getParent)
                .map(at -> at.resolve(".git"))
                .filter(Files::exists)
                .findFirst();
    }

    /** What differs in {@code later}, in words. */
    public List<Phrase> movesTo(GitState later) {
        List<Phrase> moves = new ArrayList<>();
        if (!head.equals(later.head)) {
            moves.add(phrase("HEAD (the branch or commit)"));
        }
        if (!index.equals(later.index)) {
            moves.add(phrase("the index (what is staged)"));
        }
        if (!stash.equals(later.stash)) {
            moves.add(phrase("the stash"));
        }
        return moves;
    }

    private static String commitOf(Path common, String ref) {
        String loose = text(follow(common, ref));
        if (!loose.isEmpty()) {
            return loose;
        }
        return text(common.resolve("packed-refs"))
                .lines()
                .filter(line -> line.endsWith(" " + ref))
                .map(line -> line.substring(0, line.indexOf(' ')))
                .findFirst()
                .orElse("");
    }

    /** A checksum of the entries without their times, which even "git status" rewrites. */
    private static String staged(Path file, FileStat stat) {
        try {
            ByteBuffer index = ByteBuffer.wrap(TextFile.readBytes(file));
            boolean padded = index.getInt(4) < 4;
            CRC32 sum = new CRC32();
            int at = 12;
            for (int left = index.getInt(8); left > 0; left--) {
                boolean extended = (index.get(at + ENTRY_HEAD_BYTES - 2) & 0x40) != 0;
                int end = at + ENTRY_HEAD_BYTES + (extended ? 3 : 1);
                while (index.get(end) != 0) {
                    end++;
                }
                sum.update(index.array(), at + 24, 4); // the mode
                sum.update(index.array(), at + 40, end - at - 40); // the content's id, the flags and the name
                at = padded ? at + (end - at + 8) / 8 * 8 : end + 1;
            }
            return index.getInt(8) == 0 ? "" : Long.toString(sum.getValue());
        } catch (IOException | IndexOutOfBoundsException otherFormat) {
            return stat.toString();
        }
    }

    private static Path follow(Path folder, String relative) {
        try {
            return folder.resolve(relative);
        } catch (InvalidPathException damaged) {
            return folder;
        }
    }

    private static String text(Path file) {
        try {
            // Most of these files are missing, and an exception for each would cost every command.
            return file.toFile().isFile() ? new String(TextFile.readBytes(file), UTF_8).strip() : "";
        } catch (IOException none) {
            return "";
        }
    }
}
