package dev.wick.os.file;

import static dev.wick.base.Phrase.phrase;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.wick.base.IoErrors;
import dev.wick.base.IoFailure;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** Writes files so that a crash at any moment leaves the old content or the new. */
public final class SafeFiles {
    private static final FileAttribute<?> PRIVATE_FILE =
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
    private static final FileAttribute<?> PRIVATE_FOLDER =
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));

    private SafeFiles() {}

    /** Creates or replaces {@code file}, a real path, keeping its mode, owner, attributes and hard links. */
    public static void write(Path file, byte[] content) throws IOException {
        if (!Files.exists(file)) {
            Files.createDirectories(folderOf(file));
            moveIntoPlace(Files.createFile(sibling(file, ".tmp")), file, content);
            return;
        }
        if (!Files.isWritable(file)) {
            throw IoFailure.about(file, phrase("the file is read-only"));
        }
        // Only on Linux does the JDK's copy of a file have its ACL.
        boolean canReplace = FileStat.of(file).links() == 1
                && Files.isWritable(folderOf(file))
                && "Linux".equals(System.getProperty("os.name"));
        if (canReplace) {
            Path twin = twinOf(file, file);
            if (hasOwnerAndMode(file, twin)) {
                moveIntoPlace(twin, file, content);
                return;
            }
            Files.delete(twin);
        }
        overwriteInPlace(file, content);
    }

    /** Creates a file whose content is also stored elsewhere, so it does not wait for the disk. */
    public static void createCopy(Path file, byte[] content) throws IOException {
        Files.createDirectories(folderOf(file));
        Path temporary = sibling(file, ".tmp");
        try {
            Files.move(
                    Files.write(temporary, content, StandardOpenOption.CREATE_NEW),
                    file,
                    StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            Files.deleteIfExists(temporary);
            throw e;
        }
    }

    /** Puts a new file with the mode and attributes of {@code model} at {@code file}. Other hard links to what was there keep their content. */
    public static void writeLike(Path model, Path file, byte[] content) throws IOException {
        Files.createDirectories(folderOf(file));
        Path twin = twinOf(model, file);
        int mode = FileStat.of(twin).mode();
        boolean isReadOnly = !Files.isWritable(twin) && twin.toFile().setWritable(true);
        moveIntoPlace(twin, file, content);
        if (isReadOnly) {
            Files.setAttribute(file, "unix:mode", mode);
        }
    }

    /** Gives {@code file} the owner, mode and attributes of {@code model}. Neither is held in memory. */
    public static void adoptAttributes(Path model, Path file) throws IOException {
        Path twin = twinOf(model, file);
        int mode = FileStat.of(model).mode();
        twin.toFile().setWritable(true);
        try (OutputStream out = Files.newOutputStream(twin)) {
            Files.copy(file, out);
        }
        Files.setAttribute(twin, "unix:mode", mode);
        Files.move(twin, file, StandardCopyOption.ATOMIC_MOVE);
    }

    private static Path twinOf(Path model, Path beside) throws IOException {
        Path twin = sibling(beside, ".tmp");
        try {
            Files.copy(model, twin, StandardCopyOption.COPY_ATTRIBUTES);
            twin.toFile().setLastModified(System.currentTimeMillis()); // an old temporary file counts as abandoned
            return twin;
        } catch (IOException e) {
            Files.deleteIfExists(twin);
            throw e;
        }
    }

    /** Writes a file that only the user can read, in a folder that is made private if it is new. */
    public static void writePrivate(Path file, String content) throws IOException {
        Path real = Files.exists(file) ? file.toRealPath() : file;
        createPrivateFolder(folderOf(real));
        moveIntoPlace(Files.createFile(sibling(real, ".tmp"), PRIVATE_FILE), real, content.getBytes(UTF_8));
    }

    /** Creates an empty private file, and returns false if there was one. */
    public static boolean createPrivate(Path file) throws IOException {
        createPrivateFolder(folderOf(file));
        try {
            Files.createFile(file, PRIVATE_FILE);
            return true;
        } catch (FileAlreadyExistsException e) {
            return false;
        }
    }

    /** Deletes what it can of a folder of wick's own, without following links. */
    public static void deleteTree(Path path) {
        try {
            if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
                try (DirectoryStream<Path> children = Files.newDirectoryStream(path)) {
                    children.forEach(SafeFiles::deleteTree);
                }
            }
            Files.deleteIfExists(path);
        } catch (IOException | DirectoryIteratorException stays) {
            // A caller that cares looks whether it is gone.
        }
    }

    public static void createPrivateFolder(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder, PRIVATE_FOLDER);
        }
    }

    /** The files and links at or below a path, up to a number. */
    public static List<Path> filesBelow(Path top, long limit) throws IOException {
        try (Stream<Path> all = Files.exists(top, LinkOption.NOFOLLOW_LINKS) ? Files.walk(top) : Stream.empty()) {
            return all.filter(file -> Files.isSymbolicLink(file) || Files.isRegularFile(file))
                    .limit(limit)
                    .toList();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    private static void moveIntoPlace(Path temporary, Path file, byte[] content) throws IOException {
        try {
            writeDurably(temporary, content);
            Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(temporary);
        }
    }

    /** A rename would part hard links or change the owner, so a backup guards the old content until the new is on disk. */
    private static void overwriteInPlace(Path file, byte[] content) throws IOException {
        byte[] old = TextFile.readBytes(file);
        Path folder = Files.isWritable(folderOf(file)) ? folderOf(file) : Path.of(System.getProperty("java.io.tmpdir"));
        Path backup = TemporaryFiles.in(folder, ".bak");
        moveIntoPlace(Files.createFile(TemporaryFiles.in(folder, ".tmp"), PRIVATE_FILE), backup, old);
        try {
            writeDurably(file, content);
        } catch (IOException e) {
            throw new IoFailure(phrase("{0}; the previous content is in {1}", IoErrors.describe(e), backup), e);
        }
        Files.delete(backup);
    }

    private static boolean hasOwnerAndMode(Path model, Path twin) throws IOException {
        return Files.readAttributes(model, "unix:uid,gid,mode").equals(Files.readAttributes(twin, "unix:uid,gid,mode"));
    }

    private static void writeDurably(Path file, byte[] content) throws IOException {
        try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
            out.write(content);
            out.setLength(content.length);
            out.getFD().sync();
        }
    }

    private static Path sibling(Path file, String suffix) {
        return TemporaryFiles.in(folderOf(file), suffix);
    }

    private static Path folderOf(Path file) {
        return requireNonNull(file.toAbsolutePath().getParent());
    }

    /** A file name that stands for a folder. A person can recognise it, and a checksum of the path tells namesakes apart. */
    public static String nameFor(Path folder) {
        CRC32 checksum = new CRC32();
        checksum.update(folder.toString().getBytes(UTF_8));
        StringBuilder name = new StringBuilder();
        String.valueOf(folder.getFileName())
                .codePoints()
                .limit(40)
                .forEach(c -> name.appendCodePoint(Character.isLetterOrDigit(c) ? c : '-'));
        return name + "-" + Long.toHexString(checksum.getValue());
    }

    /** Gives {@code to} the files below {@code from} that it lacks. */
    public static void copyMissing(Path from, Path to) throws IOException {
        for (Path file : filesBelow(from, Long.MAX_VALUE)) {
            Path copy = to.resolve(from.relativize(file));
            if (!Files.exists(copy, LinkOption.NOFOLLOW_LINKS)) {
                createPrivateFolder(folderOf(copy));
                Files.copy(file, copy, LinkOption.NOFOLLOW_LINKS, StandardCopyOption.COPY_ATTRIBUTES);
            }
        }
    }
}
