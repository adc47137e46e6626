package dev.wick.os.file;

import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names the files that stand in for one being written, and clears away those that a killed wick left behind. */
public final class TemporaryFiles {
    private static final String PREFIX = ".wick-";
    private static final Pattern NAME = Pattern.compile("\\.wick-(\\d{1,10})-\\p{XDigit}{1,16}\\.tmp");
    /** No write takes this long, so by then a live process with the writer's id is another one. */
    private static final Duration ABANDONED_AFTER = Duration.ofMinutes(10);
    /** Listing a folder at each write would make restoring a large one quadratic. */
    private static final Set<Path> SWEPT = ConcurrentHashMap.newKeySet();

    private TemporaryFiles() {}

    /** Deletes {@code path} if it is a temporary file whose writer is gone, and returns whether it did. */
    public static boolean deleteIfAbandoned(Path path) {
        String name = String.valueOf(path.getFileName());
        if (!name.startsWith(PREFIX)) {
            return false;
        }
        Matcher temporary = NAME.matcher(name);
        File file = path.toFile();
        return temporary.matches()
                && file.isFile()
                && (ProcessHandle.of(Long.parseLong(temporary.group(1))).isEmpty()
                        || System.currentTimeMillis() - file.lastModified() > ABANDONED_AFTER.toMillis())
                && file.delete();
    }

    /** An unused name in {@code folder}, which is swept the first time that this process writes there. */
    static Path in(Path folder, String suffix) {
        String[] names = SWEPT.add(folder) ? folder.toFile().list((parent, name) -> name.startsWith(PREFIX)) : null;
        for (String name : names == null ? new String[0] : names) {
            deleteIfAbandoned(folder.resolve(name));
        }
        return folder.resolve(PREFIX + ProcessHandle.current().pid() + "-"
                + Long.toHexString(ThreadLocalRandom.current().nextLong()) + suffix);
    }
}
