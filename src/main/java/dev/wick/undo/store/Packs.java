package dev.wick.undo.store;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.wick.base.Hashes;
import dev.wick.os.file.SafeFiles;
import dev.wick.os.file.TextFile;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Small contents, many to a file, because a file of its own would take a whole block of the disk and far more time.
 *
 * <p>A pack is {@link #HEADER} and then records: a SHA-256, a length in four bytes, and the content. Only the session that
 * made a pack adds to it, with one write for a record. So processes need no lock, and a crash can only cut the last record short.
 */
final class Packs {
    static final int MAX_CONTENT_BYTES = 64 << 10;

    private static final byte[] HEADER = "wick-pack 1\n".getBytes(US_ASCII);
    private static final int HASH_BYTES = 32;
    private static final int HEAD_BYTES = HASH_BYTES + Integer.BYTES;
    /** Old contents are dropped a pack at a time. */
    private static final int MAX_PACK_BYTES = 8 << 20;

    private record Place(File pack, int offset, int length) {}

    private interface Work<T, E extends Exception> {
        T run() throws E;
    }

    private final Path folder;
    /** By the first 64 bits of the hash, which takes a third of the memory. Readers check what they get. */
    private Map<Long, Place> places = new HashMap<>();
    /** How many bytes of each pack {@link #places} knows. */
    private final Map<File, Integer> indexed = new HashMap<>();
    /** Diffs read contents on threads of their own. */
    private final ReentrantLock lock = new ReentrantLock();

    private @Nullable File own;
    private boolean loaded;

    Packs(Path folder) {
        this.folder = folder;
    }

    /** Returns false if other bytes have this content's place, as after a power cut. */
    boolean put(String hash, byte[] content) throws IOException {
        return locked(() -> {
            if (!loaded) {
                readNewRecords();
            }
            Place place = places.get(keyOf(hash));
            if (place != null && place.pack().setLastModified(System.currentTimeMillis())) {
                return Arrays.equals(read(place), content);
            }
            append(hash, content);
            return true;
        });
    }

    /** Not checked against the hash. No bytes if there is no such record. */
    byte[] get(String hash) throws IOException {
        Optional<Place> place = find(hash);
        return place.isEmpty() ? new byte[0] : read(place.get());
    }

    /** -1 if there is no such record. */
    int sizeOf(String hash) {
        return find(hash).map(Place::length).orElse(-1);
    }

    void touch(String hash) {
        find(hash).ifPresent(place -> place.pack().setLastModified(System.currentTimeMillis()));
    }

    /** Tells what is stored now, without a look at the disk for each hash. The {@code doubtful} packs are read, and their damaged records left out. */
    Predicate<String> contents(Predicate<File> doubtful) {
        return locked(() -> {
            readNewRecords();
            Set<Long> damaged = new HashSet<>();
            files().stream().filter(doubtful).forEach(pack -> findDamage(pack, damaged));
            return hash -> Version.isHash(hash)
                    && !damaged.contains(keyOf(hash))
                    && locked(() -> places.containsKey(keyOf(hash)));
        });
    }

    boolean hasLostAny() {
        return locked(
                () -> indexed.entrySet().stream().anyMatch(pack -> pack.getKey().length() < pack.getValue()));
    }

    void forget() {
        locked(() -> {
            places = new HashMap<>();
            indexed.clear();
            loaded = false;
            return true;
        });
    }

    private static void findDamage(File pack, Set<Long> damaged) {
        try {
            byte[] bytes = TextFile.readBytes(pack.toPath());
            readRecords(pack, 0, (hash, place) -> {
                int end = place.offset() + place.length();
                if (end <= bytes.length
                        && !Hashes.sha256(Arrays.copyOfRange(bytes, place.offset(), end))
                                .equals(hash)) {
                    damaged.add(keyOf(hash));
                }
            });
        } catch (IOException unreadable) {
            readRecords(pack, 0, (hash, place) -> damaged.add(keyOf(hash)));
        }
    }

    List<File> files() {
        return List.of(Objects.requireNonNullElse(folder.toFile().listFiles(), new File[0]));
    }

    /** Deletes a pack, after moving what is {@code kept} to another. Returns how many bytes that has freed. */
    long drop(File pack, Set<String> kept) throws IOException {
        return locked(() -> {
            Map<String, Place> saved = new HashMap<>();
            int end = readRecords(pack, 0, (hash, place) -> {
                if (kept.contains(hash)) {
                    saved.put(hash, place);
                }
            });
            long keptBytes = saved.values().stream()
                    .mapToLong(place -> HEAD_BYTES + place.length())
                    .sum();
            long freed = pack.length() - keptBytes;
            if (keptBytes > 0 && keptBytes == end - HEADER.length) {
                return 0L;
            }
            if (pack.equals(own)) {
                own = null;
            }
            Set<File> written = new HashSet<>();
            for (Map.Entry<String, Place> record : saved.entrySet()) {
                written.add(append(record.getKey(), read(record.getValue())));
            }
            for (File copy : written) {
                try (FileOutputStream out = new FileOutputStream(copy, true)) {
                    out.getFD().sync();
                }
            }
            return pack.delete() ? freed : 0L;
        });
    }

    private Optional<Place> find(String hash) {
        if (!Version.isHash(hash)) {
            return Optional.empty();
        }
        return locked(() -> {
            Place place = places.get(keyOf(hash));
            if (place == null || !place.pack().exists()) {
                readNewRecords(); // another wick may have stored it, or moved it
            }
            return Optional.ofNullable(places.get(keyOf(hash)));
        });
    }

    /** Returns the pack. */
    private File append(String hash, byte[] content) throws IOException {
        int end = indexed.getOrDefault(own, MAX_PACK_BYTES);
        // A pack of another length was deleted, or a write to it failed half-way.
        if (own == null || end >= MAX_PACK_BYTES || own.length() != end) {
            own = startPack();
            end = HEADER.length;
        }
        ByteBuffer record = ByteBuffer.allocate(HEAD_BYTES + content.length)
                .put(HexFormat.of().parseHex(hash))
                .putInt(content.length)
                .put(content);
        try (FileOutputStream out = new FileOutputStream(own, true)) {
            out.write(record.array());
        }
        places.put(keyOf(hash), new Place(own, end + HEAD_BYTES, content.length));
        indexed.put(own, end + record.capacity());
        return own;
    }

    private File startPack() throws IOException {
        Path pack = folder.resolve(Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".pack");
        if (!SafeFiles.createPrivate(pack)) {
            return startPack();
        }
        try {
            Files.write(pack, HEADER);
        } catch (IOException e) {
            Files.deleteIfExists(pack);
            throw e;
        }
        indexed.put(pack.toFile(), HEADER.length);
        return pack.toFile();
    }

    private void readNewRecords() {
        loaded = true;
        List<File> packs = files();
        if (hasLostAny()) {
            // What a deleted pack held may be in any of the others too.
            places.clear();
            indexed.clear();
        }
        for (File pack : packs) {
            int from = indexed.getOrDefault(pack, 0);
            if (pack.length() > from) {
                indexed.put(pack, readRecords(pack, from, (hash, place) -> places.putIfAbsent(keyOf(hash), place)));
            }
        }
    }

    /** Returns where the last whole record ends. A pack in another format has none. */
    private static int readRecords(File pack, int from, BiConsumer<String, Place> reader) {
        long size = Math.min(pack.length(), 2L * MAX_PACK_BYTES);
        int end = from;
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(new FileInputStream(pack)))) {
            if (!Arrays.equals(in.readNBytes(HEADER.length), HEADER)) {
                return 0;
            }
            end = Math.max(from, HEADER.length);
            in.skipNBytes(end - HEADER.length);
            byte[] hash = new byte[HASH_BYTES];
            while (end + HEAD_BYTES <= size) {
                in.readFully(hash);
                int length = in.readInt();
                if (length < 0 || length > MAX_CONTENT_BYTES || end + HEAD_BYTES + length > size) {
                    break;
                }
                in.skipNBytes(length);
                reader.accept(HexFormat.of().formatHex(hash), new Place(pack, end + HEAD_BYTES, length));
                end += HEAD_BYTES + length;
            }
        } catch (IOException unreadable) {
            // What could not be read counts as not stored.
        }
        return end;
    }

    private static byte[] read(Place place) throws IOException {
        try (FileInputStream in = new FileInputStream(place.pack())) {
            in.skipNBytes(place.offset());
            byte[] content = new byte[place.length()];
            in.readNBytes(content, 0, content.length);
            return content;
        }
    }

    private static long keyOf(String hash) {
        return HexFormat.fromHexDigitsToLong(hash, 0, 2 * Long.BYTES);
    }

    private <T, E extends Exception> T locked(Work<T, E> work) throws E {
        lock.lock();
        try {
            return work.run();
        } finally {
            lock.unlock();
        }
    }
}
