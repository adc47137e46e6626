package dev.wick.live;

import dev.wick.base.Cancellation;
import dev.wick.base.Scope;
import dev.wick.base.Threads;
import dev.wick.os.Environment;
import dev.wick.os.file.SafeFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Empty files beside the sockets that say what live sessions need, named ID-PID.MARK. Watching their folder costs nothing
 * while nothing happens, and no session that is stuck can hold up a reader.
 */
public record Marks(Environment environment) {
    /** A question is open. The file is as old as the wait. */
    public static final String WAITING = "waiting";
    /** No screen shows the session. */
    public static final String ALONE = "alone";

    /** Keeps the watcher's classes from competing with the first frame. */
    private static final Duration WATCH_AFTER = Duration.ofMillis(300);

    /** The sessions that have the mark, with the time since when, in epoch milliseconds. */
    public Map<String, Long> find(String mark) {
        Map<String, Long> since = new HashMap<>();
        Pattern name = Pattern.compile("(.+)-(\\d{1,18})\\." + Pattern.quote(mark));
        File[] files = folder().toFile().listFiles();
        for (File file : files == null ? new File[0] : files) {
            Matcher parts = name.matcher(file.getName());
            if (!parts.matches()) {
                continue;
            }
            if (new File(file.getParent(), parts.group(1) + "-" + parts.group(2) + Sockets.SUFFIX).exists()
                    && ProcessHandle.of(Long.parseLong(parts.group(2))).isPresent()) {
                since.put(parts.group(1), file.lastModified());
            } else if (ProcessHandle.of(Long.parseLong(parts.group(2))).isEmpty()) {
                file.delete(); // its process was killed
            }
        }
        return since;
    }

    /** For a session of this process. */
    public void set(String id, String mark, boolean on) {
        try {
            if (on) {
                SafeFiles.createPrivate(fileOf(id, mark));
            } else {
                Files.deleteIfExists(fileOf(id, mark));
            }
        } catch (IOException e) {
            // Then its socket cannot be made either, and the user is told of that.
        }
    }

    /** For a session of this process. */
    public boolean has(String id, String mark) {
        return Files.exists(fileOf(id, mark));
    }

    /** Runs {@code onChange} soon, and then whenever a mark or a session comes or goes, until {@code scope} closes. */
    public void watch(Scope scope, Runnable onChange) {
        Cancellation closed = new Cancellation();
        scope.onClose(closed::cancel);
        Threads.start("session watch", () -> {
            if (!closed.sleep(WATCH_AFTER)) {
                return;
            }
            try {
                SafeFiles.createPrivateFolder(folder());
                WatchService service = scope.add(folder().getFileSystem().newWatchService());
                folder().register(service, StandardWatchEventKinds.ENTRY_CREATE, StandardWatchEventKinds.ENTRY_DELETE);
                while (true) {
                    onChange.run();
                    WatchKey key = service.take();
                    key.pollEvents();
                    key.reset();
                }
            } catch (IOException outOfWatches) {
                do {
                    onChange.run();
                } while (closed.sleep(Duration.ofSeconds(10)));
            } catch (ClosedWatchServiceException | InterruptedException e) {
                // The scope has closed.
            }
        });
    }

    private Path fileOf(String id, String mark) {
        return folder().resolve(id + "-" + ProcessHandle.current().pid() + "." + mark);
    }

    private Path folder() {
        return new Sockets(environment).folder();
    }
}
