package dev.wick.agent.model;

import dev.wick.base.Json;
import dev.wick.os.file.KeptOutput;
import dev.wick.protocol.Event;
import dev.wick.protocol.Message;
import dev.wick.protocol.Part;
import dev.wick.protocol.Tokens;
import dev.wick.session.Conversation;
import dev.wick.session.Session;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Replaces the old results of a conversation with a line each, which names a file that holds the result whole. It asks no model, and
 * does all at once, so that the cache misses once.
 */
record Pruner(Session session, KeptOutput keptOutput) {
    /** A shorter result takes little more room than the line would. */
    private static final int MIN_CHARS = 400;

    private static final int SUBJECT_CHARS = 80;
    private static final long MAX_RECENT_TOKENS = 40_000;

    /** Returns false, and changes nothing, if that would not bring the conversation well below {@code limit} tokens. */
    boolean prune(long limit) {
        List<Conversation.Item> items = session.conversation().items();
        Map<Long, String> done = session.conversation().prunedFiles();
        Map<String, Part.Call> calls = new HashMap<>();
        Map<Event.Pruned.Result, String> texts = new LinkedHashMap<>();
        long before = session.conversation().prefixTokens()
                + items.stream().mapToLong(item -> Tokens.in(item.message())).sum();
        long after = before;
        for (Conversation.Item item : items.subList(0, startOfRecent(items, Math.min(MAX_RECENT_TOKENS, limit / 3)))) {
            if (item.message() instanceof Message.Assistant reply) {
                reply.calls().forEach(call -> calls.put(call.id(), call));
            } else if (item.message() instanceof Message.ToolResult result && !done.containsKey(item.seq())) {
                Part.Call call = calls.get(result.callId());
                if (call != null && mayGo(call, result)) {
                    String file = keptOutput.fileFor(session.id(), item.seq()).toString();
                    String line = "[Old result of " + describe(call) + ": " + file + "]";
                    texts.put(new Event.Pruned.Result(item.seq(), line, file), result.text());
                    after -= Tokens.in(result.text()) - Tokens.in(line);
                }
            }
        }
        // The server's count is the truth, and the estimates give only the share that stays.
        long left = session.conversation().contextTokens() * after / Math.max(1, before);
        if (texts.isEmpty() || left > limit * 3 / 4) {
            return false;
        }
        try {
            keptOutput.prune();
            for (Map.Entry<Event.Pruned.Result, String> result : texts.entrySet()) {
                keptOutput.keepAs(Path.of(result.getKey().file()), result.getValue());
            }
        } catch (IOException noRoom) {
            return false;
        }
        session.channel().publish(new Event.Pruned(List.copyOf(texts.keySet()), left));
        return true;
    }

    /** Writes the files that have expired again, from the log. */
    void restoreFiles() throws IOException {
        for (Map.Entry<Long, String> file : session.conversation().prunedFiles().entrySet()) {
            if (!new File(file.getValue()).exists()) {
                keptOutput.keepAs(
                        Path.of(file.getValue()),
                        session.bus()
                                .event(file.getKey(), Event.ToolFinished.class)
                                .map(finished -> finished.result().text())
                                .orElse(""));
            }
        }
    }

    /** The latest step always stays, since the model has yet to read it. */
    private static int startOfRecent(List<Conversation.Item> items, long tokens) {
        int start = items.size();
        long total = 0;
        boolean isUnread = true;
        while (start > 0 && (isUnread || total + Tokens.in(items.get(start - 1).message()) <= tokens)) {
            Message message = items.get(--start).message();
            total += Tokens.in(message);
            isUnread &= !(message instanceof Message.Assistant);
        }
        return start;
    }

    /** The user's answers and a skill's instructions must stay in sight, and a file cannot hold a picture. */
    private static boolean mayGo(Part.Call call, Message.ToolResult result) {
        return result.text().length() >= MIN_CHARS
                && result.images().isEmpty()
                && !call.name().equals("ask_user")
                && !call.replayableArguments().get("path").text().endsWith("SKILL.md");
    }

    private static String describe(Part.Call call) {
        String subject = call.replayableArguments().fields().values().stream()
                .filter(Json::isText)
                .map(Json::text)
                .findFirst()
                .orElse("");
        int[] start = subject.codePoints()
                .takeWhile(c -> c != '\n')
                .limit(SUBJECT_CHARS)
                .toArray();
        return (call.name() + " " + new String(start, 0, start.length)).strip();
    }
}
