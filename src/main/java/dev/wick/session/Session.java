package dev.wick.session;

import static dev.wick.base.Phrase.phrase;
import static java.util.stream.Collectors.joining;

import dev.wick.base.Phrase;
import dev.wick.protocol.Event;
import java.io.IOException;
import java.util.List;

/** An open session: its bus, and one agent's conversation as it follows from that. */
public record Session(String id, EventBus bus, Conversation conversation, long resumedAt) {
    private static final int LINES_NAMED = 5;

    /** The same session, for a sub-agent that is about to start. */
    public Session branch(String agent) {
        return new Session(id, bus, new Conversation(bus, agent, bus.lastSeq()), resumedAt);
    }

    public Channel channel() {
        return new Channel(bus, conversation.agent());
    }

    public static Session create(Journal journal) {
        EventBus bus = new EventBus(journal);
        return new Session(SessionStore.idOf(journal), bus, new Conversation(bus), 0);
    }

    /** Opens a stored session and closes whatever was left open in it. The file is untouched until the next turn. */
    public static Session resume(Journal journal) throws IOException {
        EventBus bus = new EventBus(journal);
        Conversation conversation = new Conversation(bus);
        LooseEnds looseEnds = new LooseEnds(conversation.state());
        List<Integer> damage;
        try {
            damage = bus.load(entry -> {
                conversation.accept(entry);
                looseEnds.accept(entry);
            });
        } catch (IOException e) {
            bus.close();
            throw e;
        }
        Session session = new Session(SessionStore.idOf(journal), bus, conversation, bus.lastSeq());
        looseEnds.close(bus, !damage.isEmpty());
        if (!damage.isEmpty() && !looseEnds.hasNoticed(describe(damage))) {
            bus.publish(Event.warning(describe(damage)));
        }
        return session;
    }

    private static Phrase describe(List<Integer> damage) {
        int count = damage.size();
        String numbers = damage.stream().limit(LINES_NAMED).map(String::valueOf).collect(joining(", "));
        if (count == 1) {
            return phrase("Skipped a damaged line in this session's log ({0}). The rest is intact.", numbers);
        }
        return phrase(
                "Skipped {0} damaged lines in this session's log ({1}). The rest is intact.",
                count, count > LINES_NAMED ? numbers + ", …" : numbers);
    }
}
