package dev.wick.agent.call;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Phrase;
import dev.wick.knowledge.Instructions;
import dev.wick.knowledge.Library;
import dev.wick.protocol.Event;
import dev.wick.protocol.Tokens;
import dev.wick.session.Session;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Gives one agent the instructions for the files that it has touched. They are added as messages, so the prefix stays.
 * The conversation itself shows which it has, and so that holds after a resume, a rewind and a compaction too.
 */
public final class LocalInstructions {
    private static final long MAX_TOKENS = 30_000;

    private final Library library;
    private final Session session;
    private final Set<Path> touched = ConcurrentHashMap.newKeySet();

    public LocalInstructions(Library library, Session session) {
        this.library = library;
        this.session = session;
    }

    /** Takes real paths. */
    public void touch(Collection<Path> paths) {
        touched.addAll(paths);
    }

    /** Call this when no call is running. What does not fit into half of {@code room} tokens is only named. */
    public void tell(long room) {
        if (touched.isEmpty()) {
            return;
        }
        long left = Math.min(room / 2, MAX_TOKENS);
        for (Instructions.Local local : library.instructionsFor(touched)) {
            if (session.conversation().hasContext(local.text())) {
                continue;
            }
            long tokens = Tokens.in(local.text());
            if (tokens <= left) {
                left -= tokens;
                add(local.name(), local.text());
                session.channel()
                        .publish(Event.info(phrase("The model was given the instructions in {0}.", local.name())));
            } else {
                add(
                        local.name(),
                        local.name() + " has instructions for the files that you work on. Read it and follow it.");
            }
        }
        touched.clear();
    }

    private void add(String name, String text) {
        if (!session.conversation().hasContext(text)) {
            session.channel()
                    .publish(new Event.ContextAdded(
                            Event.ContextAdded.Source.LOCAL_INSTRUCTIONS, Phrase.plain(name), text));
        }
    }
}
