package dev.wick.os.file;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * What the file system says of one entry, without following a link.
 *
 * @param bits the type and the mode
 * @param changed when the content or anything else about it last changed; no program can set this time back
 */
public record FileStat(int bits, long size, long modified, long changed, long inode, int links) {
    /** For an entry that is listed and cannot be reached. */
    public static final FileStat UNKNOWN = new FileStat(0, 0, 0, 0, 0, 0);

    private static final int TYPE = 0170000;

    /** The times are in nanoseconds. */
    public static FileStat of(Path path) throws IOException {
        Map<String, Object> values = Files.readAttributes(
                path, "unix:mode,size,lastModifiedTime,ctime,ino,nlink", LinkOption.NOFOLLOW_LINKS);
        return new FileStat(
                (Integer) requireNonNull(values.get("mode")),
                (Long) requireNonNull(values.get("size")),
                ((FileTime) requireNonNull(values.get("lastModifiedTime"))).to(TimeUnit.NANOSECONDS),
                ((FileTime) requireNonNull(values.get("ctime"))).to(TimeUnit.NANOSECONDS),
                (Long) requireNonNull(values.get("ino")),
                (Integer) requireNonNull(values.get("nlink")));
    }

    /** Empty if nothing is there, or it cannot be reached. */
    public static Optional<FileStat> find(Path path) {
        try {
            return Optional.of(of(path));
        } catch (IOException none) {
            return Optional.empty();
        }
    }

    public long changedMillis() {
        return TimeUnit.NANOSECONDS.toMillis(changed);
    }

    /** How far the file system's clock may be behind. Some count whole seconds. */
    public long tickMillis() {
        return changed % 1_000_000_000 == 0 ? 2000 : 20;
    }

    public int mode() {
        return bits & ~TYPE;
    }

    public boolean isDirectory() {
        return (bits & TYPE) == 0040000;
    }

    public boolean isRegularFile() {
        return (bits & TYPE) == 0100000;
    }

    public boolean isSymbolicLink() {
        return (bits & TYPE) == 0120000;
    }
}
