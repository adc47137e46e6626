package dev.wick.undo.scan;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_DELETE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_MODIFY;
import static java.nio.file.StandardWatchEventKinds.OVERFLOW;

import dev.wick.base.Json;
import dev.wick.base.Resources;
import dev.wick.os.file.SafeFiles;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Asks Linux which entries of some folders have changed. At the first sign that the answer may be incomplete, it turns
 * itself off for good, and gives its watches back to the system.
 */
final class FolderWatch implements AutoCloseable {
    private static final Set<String> WATCHABLE =
            Set.copyOf(Resources.json("undo.json").get("watchable").items(Json::text));
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final Path markerFolder;
    private final Map<WatchKey, Path> folders = new HashMap<>();
    private final Set<Object> seenDevices = new HashSet<>();
    private @Nullable WatchService service;
    private @Nullable WatchKey markers;

    /** {@code markerFolder} is one of wick's own, in which it makes and deletes an empty file for each question. */
    FolderWatch(Path markerFolder) {
        this.markerFolder = markerFolder;
        try {
            // Elsewhere the JDK only polls, every few seconds.
            if ("Linux".equals(System.getProperty("os.name"))) {
                SafeFiles.createPrivateFolder(markerFolder);
                service = markerFolder.getFileSystem().newWatchService();
                markers = markerFolder.register(service, ENTRY_CREATE);
            }
        } catch (IOException overTheSystemsLimit) {
            close();
        }
    }

    boolean isOn() {
        return service != null;
    }

    /** Call it before listing the folder, so that no change falls between the two. */
    void add(Path folder) {
        if (service == null) {
            return;
        }
        try {
            WatchKey key = folder.register(service, ENTRY_CREATE, ENTRY_DELETE, ENTRY_MODIFY);
            // A folder that is mounted twice has one key, which cannot tell the two paths apart.
            if (key.equals(markers) || folders.put(key, folder) != null || !isWatchable(folder)) {
                close();
            }
        } catch (AccessDeniedException | NoSuchFileException | NotDirectoryException unlistable) {
            // Its parent tells when that changes.
        } catch (IOException overTheSystemsLimit) {
            close();
        }
    }

    void remove(Predicate<Path> which) {
        for (Iterator<Map.Entry<WatchKey, Path>> all = folders.entrySet().iterator(); all.hasNext(); ) {
            Map.Entry<WatchKey, Path> watched = all.next();
            if (which.test(watched.getValue())) {
                watched.getKey().cancel();
                all.remove();
            }
        }
    }

    /**
     * What has changed from the last call up to this one. A folder stands for all that is in it.
     *
     * @return empty if anything may have changed
     */
    Optional<Set<Path>> changes() {
        try {
            return service == null || markers == null ? Optional.empty() : changesUpToMarker(service, markers);
        } catch (IOException e) {
            close();
        } catch (InterruptedException e) {
            close();
            Thread.currentThread().interrupt();
        }
        return Optional.empty();
    }

    @Override
    public void close() {
        try {
            if (service != null) {
                service.close();
            }
        } catch (IOException e) {
            // The watches end with the process.
        }
        service = null;
        folders.clear();
    }

    /** All events come through one queue in order. So when that of a new file has arrived, none before it is still on its way. */
    private Optional<Set<Path>> changesUpToMarker(WatchService queue, WatchKey markerKey)
            throws IOException, InterruptedException {
        markerKey.pollEvents();
        Path marker =
                Path.of("marker-" + Long.toHexString(ThreadLocalRandom.current().nextLong()));
        Files.delete(Files.createFile(markerFolder.resolve(marker)));
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        Set<WatchKey> signalled = new HashSet<>();
        boolean arrived = false;
        boolean lost = false;
        while (!arrived && !lost) {
            WatchKey key = queue.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            if (key == null) {
                close();
                return Optional.empty();
            }
            if (key.equals(markerKey)) {
                for (WatchEvent<?> event : key.pollEvents()) {
                    arrived |= marker.equals(event.context());
                    lost |= event.kind().equals(OVERFLOW);
                }
                if (!key.reset()) {
                    throw new NoSuchFileException(markerFolder.toString());
                }
            } else {
                signalled.add(key);
            }
        }
        // No key is reset yet, so a program that never stops writing cannot keep this loop going.
        for (WatchKey key = queue.poll(); key != null; key = queue.poll()) {
            signalled.add(key);
        }
        Set<Path> changed = new HashSet<>();
        signalled.forEach(key -> collect(key, changed));
        return lost ? Optional.empty() : Optional.of(changed);
    }

    private void collect(WatchKey key, Set<Path> changed) {
        List<WatchEvent<?>> events = key.pollEvents();
        boolean isValid = key.reset();
        Path folder = folders.get(key);
        if (folder == null) {
            return;
        }
        if (!isValid) {
            changed.add(folder);
        }
        for (WatchEvent<?> event : events) {
            if (event.context() instanceof Path name) { // an overflow has none
                changed.add(folder.resolve(name));
            } else {
                changed.add(folder);
            }
        }
    }

    private boolean isWatchable(Path folder) throws IOException {
        Object device = Files.getAttribute(folder, "unix:dev");
        if (!seenDevices.contains(device)
                && !WATCHABLE.contains(Files.getFileStore(folder).type())) {
            return false;
        }
        seenDevices.add(device);
        return true;
    }
}
