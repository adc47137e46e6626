package dev.wick.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wick.base.HeadAndTail;
import dev.wick.testing.Dice;
import dev.wick.testing.Fuzz;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.SequenceInputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SseReaderFuzzTest {
    private record Reading(List<String> events, String lastId, Optional<Duration> retry, String otherText) {}

    private static Reading read(List<byte[]> chunks) throws IOException {
        SseReader reader = new SseReader(
                new SequenceInputStream(Collections.enumeration(
                        chunks.stream().map(ByteArrayInputStream::new).toList())),
                new HeadAndTail(100));
        List<String> events = new ArrayList<>();
        for (String data = reader.next(); data != null; data = reader.next()) {
            events.add(data);
        }
        return new Reading(events, reader.lastId(), reader.retry(), reader.otherText());
    }

    private static Reading read(String stream) throws IOException {
        return read(List.of(stream.getBytes(UTF_8)));
    }

    private static List<String> payloads(Dice dice) {
        return dice.several(
                6,
                () -> dice.text(8, "{}", " ", "\n", "漢", "😀", ":", "data:", "id: 9", "\uFEFF", "\u2028", "\0") + "x");
    }

    /** Event number N has the id N. Each optional part of the format is there or not by chance. */
    private static String framed(List<String> payloads, Dice dice) {
        List<String> lines = new ArrayList<>();
        for (int i = 0; i < payloads.size(); i++) {
            lines.add("id:" + dice.pick("", " ") + (i + 1));
            for (String line : payloads.get(i).split("\n", -1)) {
                if (dice.oneIn(3)) {
                    lines.add(dice.pick(":", ": data: no", "event: delta", "retry: 50"));
                }
                lines.add(
                        line.isEmpty()
                                ? dice.pick("data", "data:", "data: ")
                                : (line.startsWith(" ") ? "data: " : dice.pick("data:", "data: ")) + line);
            }
            lines.addAll(dice.several(2, () -> ""));
        }
        String end = dice.pick("\n", "\r\n", "\r");
        return dice.pick("", "\uFEFF") + String.join(end, lines) + end;
    }

    @Test
    void whatWasSentIsReadInAnyFramingAndAnyChunks() {
        Fuzz.check(1000, dice -> {
            List<String> payloads = payloads(dice);
            Reading reading = read(dice.chunks(framed(payloads, dice).getBytes(UTF_8), 7));
            assertThat(reading.events()).isEqualTo(payloads);
            assertThat(reading.lastId()).isEqualTo(String.valueOf(payloads.size()));
            assertThat(reading.otherText()).isEmpty();
        });
    }

    @Test
    void aCutStreamNeverClaimsAnEventThatDidNotArriveWhole() {
        Fuzz.check(1000, dice -> {
            List<String> payloads = payloads(dice);
            byte[] stream = framed(payloads, dice).getBytes(UTF_8);
            Reading reading = read(List.of(Arrays.copyOf(stream, dice.below(stream.length))));
            int claimed = Integer.parseInt("0" + reading.lastId());
            assertThat(reading.events()).hasSizeBetween(claimed, claimed + 1);
            assertThat(reading.events().subList(0, claimed)).isEqualTo(payloads.subList(0, claimed));
        });
    }

    @Test
    void chunksMakeNoDifferenceToADamagedStream() {
        Fuzz.check(1000, dice -> {
            byte[] stream = framed(payloads(dice), dice).getBytes(UTF_8);
            for (byte noise : dice.bytes(5)) {
                stream[dice.below(stream.length)] = noise;
            }
            assertThat(read(dice.chunks(stream, 3))).isEqualTo(read(List.of(stream)));
        });
    }

    @Test
    void emptyLinesOfDataAreKeptButAnEventOfNothingElseIsSkipped() throws IOException {
        assertThat(read("data:\ndata\ndata: a\n\ndata:\ndata:\n\ndata: b\n\n").events())
                .containsExactly("\n\na", "b");
    }

    @Test
    void anIdCountsOnceItsEventHasEnded() throws IOException {
        assertThat(read("id: 1\ndata:\n\nid: 2\ndata: {\"cut").lastId()).isEqualTo("1");
    }

    @Test
    void aRetryThatIsNoNumberLeavesTheEarlierOne() throws IOException {
        assertThat(read("retry: 5\nretry: 1e999999999\nretry: " + "9".repeat(30) + "\n\n")
                        .retry())
                .contains(Duration.ofMillis(5));
    }

    @Test
    void aGiantLineEventOrDocumentIsRefusedByItsBytes() {
        int limit = SseReader.MAX_EVENT_BYTES;
        for (String stream : List.of(
                ":" + "x".repeat(limit) + "\n",
                ("data: " + "漢".repeat(1000) + "\n").repeat(limit / 3000 + 1),
                ("x".repeat(999) + "\n\n").repeat(limit / 999 + 1))) {
            assertThatThrownBy(() -> read(stream))
                    .isInstanceOf(SseReader.TooLarge.class)
                    .hasMessageContaining("8 MB");
        }
    }

    @Test
    void anEndlessStreamIsRefused() {
        byte[] comment = (":" + "x".repeat(1 << 20) + "\n").getBytes(UTF_8);
        assertThatThrownBy(() -> read(Collections.nCopies(129, comment))).hasMessageContaining("128 MB");
    }
}
