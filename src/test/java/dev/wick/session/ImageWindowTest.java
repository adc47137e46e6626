package dev.wick.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.protocol.Event;
import dev.wick.protocol.Image;
import dev.wick.protocol.Message;
import dev.wick.protocol.Part;
import dev.wick.protocol.Stop;
import dev.wick.protocol.Usage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImageWindowTest {
    private static final History.Reader READER = new History.Reader("anthropic/m", true, true);
    private static final int LARGE = ImageWindow.MAX_BYTES / 4;

    @TempDir
    Path folder;

    private Session session;
    private int calls;

    @BeforeEach
    void start() throws IOException {
        Files.createFile(folder.resolve("log.jsonl"));
        resume();
        session.bus().publish(new Event.TurnStarted());
        session.bus().publish(new Event.UserSaid("look", List.of()));
    }

    @AfterEach
    void close() {
        session.bus().close();
    }

    private void resume() throws IOException {
        session = Session.resume(new Journal(folder.resolve("log.jsonl"), folder));
    }

    /** One reply with signed reasoning, and for each size a call that returns an image. */
    private void step(int... sizes) {
        List<Part> parts = new ArrayList<>(List.of(new Part.Reasoning("hm", Json.object("signature", "s"))));
        for (int i = 0; i < sizes.length; i++) {
            parts.add(new Part.Call("call_" + (calls + i), "read_file", "{}", Json.ABSENT));
        }
        int follows = session.conversation().items().size();
        Message.Assistant reply = new Message.Assistant(READER.origin(), parts);
        session.bus().publish(new Event.Replied(reply, Stop.COMPLETE, Usage.NONE, follows));
        for (int size : sizes) {
            List<Image> images = List.of(new Image("image/png", "A".repeat(size)));
            Message.ToolResult result = new Message.ToolResult("call_" + calls, "image " + calls, images, false);
            session.bus().publish(new Event.ToolFinished(result, Event.ToolFinished.Status.DONE, Phrase.NONE, 0));
            calls++;
        }
    }

    private List<Message> history() {
        return session.conversation().historyFor(READER);
    }

    /** For each result, "I" if it has its image, and "-" if it has the note instead. */
    private String images() {
        StringBuilder marks = new StringBuilder();
        for (Message message : history()) {
            if (message instanceof Message.ToolResult result) {
                marks.append("I".repeat(result.images().size()));
                marks.append(result.text().contains("only the newest images are kept") ? "-" : "");
            }
        }
        return marks.toString();
    }

    private List<Integer> thoughtsPerReply() {
        return history().stream()
                .filter(Message.Assistant.class::isInstance)
                .map(reply ->
                        ((Message.Assistant) reply).all(Part.Reasoning.class).size())
                .toList();
    }

    @Test
    void pastTheCountHalfOfTheRoomIsFreed() {
        IntStream.range(0, ImageWindow.MAX_IMAGES).forEach(i -> step(4));
        assertThat(images()).isEqualTo("I".repeat(20));
        step(4);
        assertThat(images()).isEqualTo("-".repeat(11) + "I".repeat(10));
    }

    @Test
    void reasoningThatSawARemovedImageIsDroppedAndLaterReasoningStays() {
        IntStream.range(0, 4).forEach(i -> step(LARGE));
        assertThat(thoughtsPerReply()).containsExactly(1, 1, 1, 1);
        step(LARGE);
        List<Message> trimmed = history();
        step(LARGE);
        assertThat(images()).isEqualTo("---III");
        assertThat(thoughtsPerReply()).containsExactly(0, 0, 0, 0, 0, 1);
        assertThat(history().subList(0, trimmed.size()).equals(trimmed)).isTrue();
    }

    @Test
    void removingImagesThatWereNeverSentKeepsTheReasoning() {
        step(LARGE, LARGE, LARGE, LARGE, LARGE, LARGE);
        assertThat(images()).isEqualTo("--IIII");
        assertThat(thoughtsPerReply()).containsExactly(1);
    }

    @Test
    void aResumedConversationIsTheSame() throws IOException {
        IntStream.range(0, 7).forEach(i -> step(LARGE));
        List<Message> before = history();
        close();
        resume();
        assertThat(images()).isEqualTo("---IIII");
        assertThat(history().equals(before)).isTrue();
    }
}
