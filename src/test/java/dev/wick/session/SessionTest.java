package dev.wick.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.protocol.Codec;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Live;
import dev.wick.protocol.Message;
import dev.wick.protocol.Report;
import dev.wick.protocol.Sessions;
import dev.wick.protocol.Update;
import dev.wick.protocol.Usage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

public class SessionTest {
    /** A log in format 1, with every type of event. It must open in every later release, so it never changes. */
    public static final Path FIXTURE = Path.of("src/test/resources/session-v1.jsonl");

    private static final History.Reader READER = new History.Reader("anthropic/m", true, true);

    @TempDir
    Path folder;

    private Journal journal() {
        return new Journal(folder.resolve("log.jsonl"), folder);
    }

    private Session resume(List<String> lines) throws IOException {
        Files.write(journal().file(), lines);
        return Session.resume(journal());
    }

    private static List<Event> eventsAfter(Session session, long seq) {
        return session.bus().read(seq).entries().stream().map(Entry::event).toList();
    }

    @Test
    void theSampleLogsShowEveryEventAndWhatWasAddedIsWrittenAsItWas() throws IOException {
        List<String> added = Files.readAllLines(FIXTURE.resolveSibling("session-v1-additions.jsonl"));
        Set<Object> kinds = new HashSet<>();
        for (String line : Stream.concat(
                        Files.readAllLines(FIXTURE).stream().skip(1),
                        added.stream().skip(1))
                .toList()) {
            Entry entry = Codec.readEntry(Json.parseOrAbsent(line)).orElseThrow();
            assertThat(Codec.write(entry).fields())
                    .containsAllEntriesOf(Json.parseOrAbsent(line).fields());
            kinds.add(entry.event().getClass());
        }
        assertThat(kinds).containsExactlyInAnyOrder((Object[]) Event.class.getPermittedSubclasses());
    }

    @Test
    void aVersion1LogOpensWholeAndEveryEventIsWrittenAsItWas() throws IOException {
        List<String> lines = Files.readAllLines(FIXTURE);
        Session session = resume(lines);
        assertThat(session.bus().read(0).entries())
                .extracting(entry -> Codec.write(entry).with("sources", null)) // added to an old log as it loads
                .isEqualTo(lines.stream().skip(1).map(Json::parseOrAbsent).toList());

        assertThat(session.conversation().cost()).isEqualTo(new Report.Cost(new Usage(240, 30, 10, 27, null), 0.5));
        assertThat(session.conversation().historyFor(READER))
                .hasSize(7)
                .startsWith(Message.User.of("The user wants a.png mended."));
        session.bus().close();
    }

    @Test
    void afterAKillFinishedResultsStayAndTheRunningCallHasAnUnknownOutcome() throws IOException {
        Session session = resume(Files.readAllLines(FIXTURE).subList(0, 15));
        List<Message> history = session.conversation().historyFor(READER);
        assertThat(((Message.Assistant) history.get(1)).thinking()).isEqualTo("想一想");
        assertThat(history.subList(2, 4))
                .extracting(message -> ((Message.ToolResult) message).text())
                .satisfiesExactly(
                        first -> assertThat(first).isEqualTo("[exit status 0]"),
                        second -> assertThat(second).contains("outcome unknown"));
        assertThat(eventsAfter(session, session.resumedAt()))
                .contains(new Event.QueueChanged(List.of(), List.of("also lint")))
                .last()
                .isInstanceOf(Event.TurnEnded.class);
        session.bus().close();
    }

    @Test
    void aDamagedLineCostsOnlyItselfWithOneNoticeEver() throws IOException {
        for (int damaged = 0; damaged < Files.readAllLines(FIXTURE).size(); damaged++) {
            List<String> lines = new ArrayList<>(Files.readAllLines(FIXTURE));
            lines.set(damaged, lines.get(damaged).substring(0, 20) + "\0\0");
            Session first = resume(lines);
            assertThat(first.bus().read(0).entries())
                    .filteredOn(entry -> entry.time() / 1000 == 1_798_178_400)
                    .hasSize(lines.size() - (damaged == 0 ? 1 : 2));
            first.bus().publish(new Event.TurnStarted());
            first.bus().close();
            Session second = Session.resume(journal());
            assertThat(eventsAfter(second, 0))
                    .filteredOn(event -> event.toString().contains("damaged line"))
                    .hasSize(1);
            second.bus().close();
        }
    }

    @Test
    void onlyReasoningThatFollowedALostMessageIsLeftOut() throws IOException {
        for (int damaged : List.of(5, 7, 17)) {
            List<String> lines = new ArrayList<>(Files.readAllLines(FIXTURE).subList(0, 19));
            lines.set(damaged, "garbage");
            Session session = resume(lines);
            assertThat(session.conversation().historyFor(READER).toString().contains("signed:"))
                    .as("line %d", damaged)
                    .isEqualTo(damaged != 5);
            session.bus().close();
        }
    }

    @Test
    void aLogFromANewerFormatIsRefusedUntouched() throws IOException {
        List<String> lines = List.of("{\"format\":\"wick-session\",\"version\":2}", "who knows");
        assertThatThrownBy(() -> resume(lines)).hasMessageContaining("newer wick");
        assertThat(Files.readAllLines(journal().file())).isEqualTo(lines);
    }

    @Test
    void aLogIsPrivateIsMadeByTheFirstTurnAndHasOneWriter() throws IOException {
        Session session = Session.create(journal());
        session.bus().publish(Event.info(Phrase.plain("hello")));
        assertThat(folder).isEmptyDirectory();
        session.bus().publish(new Event.TurnStarted());
        assertThat(Files.readAllLines(journal().file()))
                .hasSize(3)
                .first()
                .asString()
                .contains("\"version\":1");
        assertThat(PosixFilePermissions.toString(
                        Files.getPosixFilePermissions(journal().file())))
                .isEqualTo("rw-------");
        assertThatThrownBy(() -> Session.resume(journal())).hasMessageContaining("another wick");
        session.bus().close();
        Session.resume(journal()).bus().close();
    }

    @Test
    void aSlowReaderMissesNothingThoughEventsHaveLeftMemory() {
        try (EventBus bus = new EventBus(journal())) {
            List<Event> published = new ArrayList<>(List.of(new Event.TurnStarted()));
            IntStream.range(0, 100).forEach(i -> published.add(Event.info(Phrase.plain(i + "字".repeat(20_000)))));
            published.forEach(bus::publish);
            new Channel(bus, Entry.MAIN_AGENT).appendLive(Live.Kind.REPLY, "streaming");
            List<Event> read = new ArrayList<>();
            while (read.size() < published.size()) {
                Update update = bus.read(read.size());
                update.entries().forEach(entry -> read.add(entry.event()));
                assertThat(update.liveText(Live.Kind.REPLY))
                        .isEqualTo(read.size() == published.size() ? "streaming" : "");
            }
            assertThat(read).isEqualTo(published);
        }
    }

    @Test
    void eventsThatCouldNotBeWrittenAreWrittenOnceTheyCan() throws IOException {
        Path blocked = Files.createFile(folder.resolve("sessions"));
        try (EventBus bus = new EventBus(new Journal(blocked.resolve("log.jsonl"), folder))) {
            bus.publish(new Event.TurnStarted());
            assertThatThrownBy(bus::save).isInstanceOf(IOException.class);
            Files.delete(blocked);
            bus.save();
            assertThat(Files.readAllLines(blocked.resolve("log.jsonl"))).hasSize(2);
        }
    }

    @Test
    void aForkIsACopyWithItsOwnId() throws Exception {
        SessionStore store = new SessionStore(folder, Path.of("/project"));
        Session original = Session.create(store.create());
        Stream.of(new Event.TurnStarted(), new Event.UserSaid("task", List.of()))
                .forEach(original.bus()::publish);
        Session fork = Session.resume(store.copyOf(original.id()));
        assertThat(fork.conversation().items())
                .isEqualTo(original.conversation().items());
        assertThat(store.list()).extracting(Sessions.Summary::id).containsExactlyInAnyOrder(original.id(), fork.id());
        assertThat(new SessionStore(folder, Path.of("/other/project")).list()).isEmpty();
        Stream.of(original, fork).forEach(session -> session.bus().close());
    }
}
