package dev.wick.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wick.base.Phrase;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.testing.Dice;
import dev.wick.testing.Fuzz;
import dev.wick.testing.LogDamage;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogFuzzTest {
    @TempDir
    Path folder;

    private Journal journal() {
        return new Journal(folder.resolve("log.jsonl"), folder);
    }

    private List<Entry> stored() throws IOException {
        List<Entry> entries = new ArrayList<>();
        try (Journal journal = journal()) {
            journal.replay((entry, place) -> entries.add(entry));
        }
        return entries;
    }

    private List<Long> numbersKeptOf(long... numbers) throws IOException {
        Files.write(
                journal().file(),
                Arrays.stream(numbers)
                        .mapToObj(seq -> "{\"seq\":" + seq + ",\"type\":\"noticed\"}")
                        .toList());
        return stored().stream().map(Entry::seq).toList();
    }

    /** Some are longer than the reader's buffer. */
    private static Event oddEvent(Dice dice) {
        String text = dice.text(8, "\n", "\r", "\"", "\\", "\0", "\u2028", "\uFEFF", "漢", "😀", "}", "{\"seq\":1}");
        return new Event.UserSaid(text.repeat(dice.oneIn(20) ? 5000 : 1), List.of());
    }

    /** Resumes, takes a turn, and expects the file to hold just what the session did. */
    private void assertThatItGoesOn() throws IOException {
        List<Entry> seen = new ArrayList<>();
        try (EventBus bus = Session.resume(journal()).bus()) {
            bus.publish(new Event.TurnStarted());
            bus.publish(new Event.UserSaid("more", List.of()));
            bus.forEachAfter(0, seen::add);
        }
        assertThat(stored()).isEqualTo(seen);
    }

    @Test
    void aLogCutAtAnyByteKeepsEachWholeEventAndGoesOn() {
        Fuzz.check(200, dice -> {
            Files.deleteIfExists(journal().file());
            List<Entry> written = new ArrayList<>();
            List<Long> ends = new ArrayList<>();
            try (Journal journal = journal()) {
                for (Event event : dice.several(8, () -> oddEvent(dice))) {
                    Entry entry = new Entry(written.size() + 1, 0, Entry.MAIN_AGENT, event);
                    Journal.Place place = journal.append(entry);
                    assertThat(journal.read(place)).contains(entry);
                    written.add(entry);
                    ends.add(place.offset() + place.length() - 1);
                }
            }
            assertThat(stored()).isEqualTo(written);
            byte[] whole = Files.readAllBytes(journal().file());
            int cut = dice.oneIn(2) ? dice.below(whole.length) : dice.pick(ends).intValue() + 1 - dice.below(3);
            Files.write(journal().file(), Arrays.copyOf(whole, cut));
            assertThat(stored()).isEqualTo(written.subList(0, (int)
                    ends.stream().filter(end -> end <= cut).count()));
            assertThatItGoesOn();
        });
    }

    @Test
    void aDamagedLogOpensUntouchedAndLosesNothingThatIsAddedToIt() throws IOException {
        List<String> log = Files.readAllLines(SessionTest.FIXTURE);
        Fuzz.check(200, dice -> {
            byte[] damaged = LogDamage.applyTo(log, dice);
            Files.write(journal().file(), damaged);
            Session.resume(journal()).bus().close();
            assertThat(journal().file()).hasBinaryContent(damaged);
            assertThatItGoesOn();
        });
    }

    @Test
    void oneWrongNumberCostsOnlyItsOwnEvent() {
        Fuzz.check(200, dice -> {
            long[] numbers = IntStream.rangeClosed(1, 12).asLongStream().toArray();
            int wrong = dice.below(numbers.length - 1);
            numbers[wrong] = dice.pick(List.of((long) dice.below(15), -1L, 1L << 20, Long.MAX_VALUE));
            assertThat(numbersKeptOf(numbers))
                    .isSorted()
                    .doesNotHaveDuplicates()
                    .containsAll(IntStream.rangeClosed(1, 12)
                            .asLongStream()
                            .filter(seq -> seq != wrong + 1)
                            .boxed()
                            .toList());
        });
    }

    @Test
    void repeatedAndStrayNumbersAreLeftOutButAGapIsKept() throws IOException {
        assertThat(numbersKeptOf(1, 2, 2, 900, 4, 1, 7, 8, Long.MAX_VALUE)).containsExactly(1L, 2L, 4L, 7L, 8L);
    }

    @Test
    void theHighestNumberThatIsAcceptedLeavesRoomForMore() throws IOException {
        assertThat(numbersKeptOf(1, Integer.MAX_VALUE)).hasSize(2);
        assertThatItGoesOn();
    }

    @Test
    void aLineBeyondTheLimitIsSkippedAndNamed() throws IOException {
        try (RandomAccessFile zeros = new RandomAccessFile(journal().file().toFile(), "rw")) {
            zeros.setLength(LogLines.MAX_LINE_BYTES + 1L);
        }
        Files.write(
                journal().file(),
                "\n{\"seq\":1,\"type\":\"noticed\",\"text\":\"kept\"}".getBytes(UTF_8),
                StandardOpenOption.APPEND);
        try (EventBus bus = Session.resume(journal()).bus()) {
            assertThat(bus.event(1)).contains(Event.info(Phrase.plain("kept")));
            assertThat(bus.event(2).toString()).contains("a damaged line in this session's log (1)");
        }
    }

    @Test
    void aDeviceIsNoLog() throws IOException {
        Files.createSymbolicLink(journal().file(), Path.of("/dev/zero"));
        assertThatThrownBy(() -> Session.resume(journal())).hasMessageContainingAll("not a regular file", "Remove it");
    }

    @Test
    void aReplyOfManyMegabytesIsReadBack() throws IOException {
        Entry entry = new Entry(1, 0, Entry.MAIN_AGENT, Event.info(Phrase.plain("x".repeat(20_000_001))));
        try (Journal journal = journal()) {
            assertThat(journal.read(journal.append(entry)).equals(Optional.of(entry)))
                    .isTrue();
        }
    }
}
