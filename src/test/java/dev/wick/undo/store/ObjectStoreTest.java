package dev.wick.undo.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wick.base.Hashes;
import dev.wick.base.Threads;
import dev.wick.os.file.SafeFiles;
import dev.wick.testing.Scratch;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ObjectStoreTest {
    private static final int LARGE = Packs.MAX_CONTENT_BYTES + 1;

    private final Scratch scratch = new Scratch();
    private final Path folder = scratch.home.resolve("stores/w");
    private final ObjectStore store = open();

    @AfterEach
    void close() {
        scratch.close();
    }

    @Test
    void smallContentsShareAFileAndAreStoredOnce() throws IOException {
        for (int i = 0; i < 2000; i++) {
            store.put(content(i % 1000, 10));
        }
        open().put(content(7, 10));

        assertThat(folder.toFile().list()).containsExactly("packs");
        assertThat(packs()).singleElement().satisfies(pack -> assertThat(pack).hasSize(12 + 1000 * 46));
        assertThat(open().get(hashOf(999, 10))).isEqualTo(content(999, 10));
        assertThat(open().sizeOf(hashOf(999, 10))).isEqualTo(10);
    }

    @Test
    void whatEarlierVersionsStoredOpens() throws IOException {
        String loose = Hashes.sha256("loose".getBytes(UTF_8));
        scratch.write(folder.resolve(loose).toString(), "loose");
        try (InputStream sample = getClass().getResourceAsStream("/checkpoints-v1.pack")) {
            scratch.write(folder.resolve("packs/1.pack").toString(), sample.readAllBytes());
        }

        for (String text : List.of("loose", "first\n", "", "second\n")) {
            String hash = Hashes.sha256(text.getBytes(UTF_8));
            assertThat(store.soundContents(0)).accepts(hash);
            assertThat(store.get(hash)).asString(UTF_8).isEqualTo(text);
            assertThat(store.sizeOf(hash)).isEqualTo(text.length());
        }
    }

    @Test
    void aPackOfALaterVersionCountsAsNotStored() throws IOException {
        String hash = store.put(content(1, 10));
        byte[] bytes = Files.readAllBytes(packs().get(0));
        bytes["wick-pack ".length()] = '2';
        Files.write(packs().get(0), bytes);

        assertThat(open().has(hash)).isFalse();
    }

    @Test
    void aPackThatIsCutAnywhereKeepsItsWholeRecordsAndTheRestCanBeStoredAgain() throws IOException {
        store.put(content(1, 10));
        store.put(content(2, 10));
        Path pack = packs().get(0);
        byte[] whole = Files.readAllBytes(pack);
        for (int length = 0; length < whole.length; length++) {
            SafeFiles.deleteTree(folder);
            scratch.write(pack.toString(), Arrays.copyOf(whole, length));

            assertThat(open().has(hashOf(1, 10))).isEqualTo(length >= whole.length - 46);
            assertThat(open().has(hashOf(2, 10))).isFalse();
            assertThat(open().get(open().put(content(2, 10)))).isEqualTo(content(2, 10));
        }
    }

    @Test
    void contentThatAPowerCutDamagedIsRefusedAndStoredAgain() throws IOException {
        String small = store.put(content(1, 10));
        byte[] bytes = Files.readAllBytes(packs().get(0));
        bytes[bytes.length - 1] = 0;
        Files.write(packs().get(0), bytes);
        Files.writeString(folder.resolve(store.put(content(2, LARGE))), "");

        assertThatThrownBy(() -> open().get(small)).hasMessageContaining("is not stored");
        assertThat(open().get(store.put(content(1, 10)))).isEqualTo(content(1, 10));
        assertThat(open().get(store.put(content(2, LARGE)))).isEqualTo(content(2, LARGE));
    }

    @Test
    void sessionsThatWriteAtOnceReadEachOthersContents() throws IOException {
        List<ObjectStore> sessions = List.of(store, open(), open());
        List<Runnable> writers = new ArrayList<>();
        for (ObjectStore session : sessions) {
            int first = 200 * sessions.indexOf(session);
            writers.add(() -> IntStream.range(first, first + 400)
                    .forEach(i -> assertThatCode(() -> {
                                session.put(content(i, 50));
                                session.has(hashOf(799 - i, 50));
                            })
                            .doesNotThrowAnyException()));
        }
        Threads.runAll("session", writers);

        for (int i = 0; i < 800; i++) {
            assertThat(sessions.get(i % 3).get(hashOf(i, 50))).isEqualTo(content(i, 50));
        }
    }

    @Test
    void aStoreThatIsDeletedMeanwhileIsMadeAgain() throws IOException {
        String hash = store.put(content(1, 10));
        SafeFiles.deleteTree(folder);

        assertThat(store.has(hash)).isFalse();
        assertThat(open().get(store.put(content(1, 10)))).isEqualTo(content(1, 10));
    }

    @Test
    void filesArePrunedOldestFirstButNeverWhatIsInUse() throws IOException {
        Path abandoned = scratch.write("../stores/old/x", "x").getParent();
        Files.setLastModifiedTime(abandoned, FileTime.fromMillis(0));
        List<String> hashes = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            hashes.add(store.put(content(i, LARGE)));
            Files.setLastModifiedTime(folder.resolve(hashes.get(i)), FileTime.fromMillis(1000L * i));
        }
        new ObjectStore(folder, 2L * LARGE).pruneIfDue(() -> Set.of(hashes.get(0)));

        assertThat(hashes.stream().filter(store::has)).containsExactly(hashes.get(0), hashes.get(3));
        assertThatThrownBy(() -> store.get(hashes.get(1))).hasMessageContaining("is not stored");
        assertThat(abandoned).doesNotExist();
    }

    @Test
    void pruningMovesWhatIsInUseOutOfAnOldPackAndOtherSessionsFindIt() throws IOException {
        List<String> hashes = new ArrayList<>(List.of(store.put(content(0, 1000)), store.put(content(1, 1000))));
        hashes.add(open().put(content(2, 1000)));
        hashes.add(open().put(content(3, 1000)));
        for (Path pack : packs()) {
            Files.setLastModifiedTime(pack, FileTime.fromMillis(0));
        }
        store.touch(hashes.get(2));
        new ObjectStore(folder, 2500).pruneIfDue(() -> Set.of(hashes.get(0)));

        assertThat(hashes.stream().filter(store::has)).containsExactly(hashes.get(0), hashes.get(2));
        assertThat(store.get(hashes.get(0))).isEqualTo(content(0, 1000));
        assertThat(open().get(store.put(content(4, 10)))).isEqualTo(content(4, 10));
    }

    private ObjectStore open() {
        return new ObjectStore(folder, ObjectStore.MAX_BYTES);
    }

    private List<Path> packs() throws IOException {
        try (Stream<Path> files = Files.list(folder.resolve("packs"))) {
            return files.toList();
        }
    }

    private static byte[] content(int number, int length) {
        return (number + "-".repeat(length)).substring(0, length).getBytes(UTF_8);
    }

    private static String hashOf(int number, int length) {
        return Hashes.sha256(content(number, length));
    }
}
