package dev.wick.session;

import static java.util.stream.Collectors.joining;

import dev.wick.protocol.Event;
import java.io.IOException;

/** An open session: its bus, and the conversation that follows from it. */
public record Session(String id, EventBus bus, Conversation conversation, long resumedAt) {
    private static final int LINES_NAMED = 5;

    public static Session create(Journal journal) {
        EventBus bus = new EventBus(journal);
        return new Session(SessionStore.idOf(journal), bus, new Conversation(bus), 0);
    }

    /** Opens a stored session and closes whatever was left open in it. The file is untouched until the next turn. */
    public static Session resume(Journal journal) throws IOException {
        EventBus bus = new EventBus(journal);
        Conversation conversation = new Conversation(bus);
        LooseEnds looseEnds = new LooseEnds();
        Journal.Damage damage;
        try {
            damage = bus.load(entry -> {
                conversation.accept(entry);
                looseEnds.accept(entry.event());
            });
        } catch (IOException e) {
            bus.close();
            throw e;
        }
        Session session = new Session(SessionStore.idOf(journal), bus, conversation, bus.lastSeq());
        looseEnds.closingEvents(!damage.lines().isEmpty()).forEach(bus::publish);
        String notice = describe(damage);
        if (!damage.lines().isEmpty() && !looseEnds.hasNoticed(notice)) {
            bus.publish(Event.warning(notice));
            // Later reasoning may be signed over what was lost. Setting the prefix again leaves it out.
            conversation.prefix().filter(prefix -> !damage.isOnlyAtTheEnd()).ifPresent(bus::publish);
        }
        return session;
    }

    private static String describe(Journal.Damage damage) {
        int count = damage.lines().size();
        String numbers =
                damage.lines().stream().limit(LINES_NAMED).map(String::valueOf).collect(joining(", "));
        return "Skipped " + (count == 1 ? "a damaged line" : count + " damaged lines") + " in this session's log ("
                + numbers + (count > LINES_NAMED ? ", …" : "") + "). The rest is intact.";
    }
}
