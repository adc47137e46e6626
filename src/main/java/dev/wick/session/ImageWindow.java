package dev.wick.session;

import dev.wick.protocol.Image;
import dev.wick.protocol.Message;
import java.util.List;
import java.util.stream.Stream;

/**
 * Keeps only the newest images of a conversation, since all of them are in memory and in every request. It decides
 * from the messages alone, so a resumed conversation loses the same ones.
 */
public final class ImageWindow {
    public static final int MAX_IMAGES = 20;

    /** Counted in base64, as images are held and sent. */
    public static final int MAX_BYTES = 12 << 20;

    private static final String NOTE =
            "[The image data was left out here, because only the newest images are kept. If you need it, ask for it again, with few other images.]";

    private ImageWindow() {}

    public static boolean holds(List<Image> images) {
        return fit(images, 1);
    }

    /** Puts a note in place of the oldest images if there are too many. Returns whether a reply had followed any. */
    static boolean trim(List<Conversation.Item> items) {
        List<Image> kept =
                items.stream().flatMap(item -> item.message().images().stream()).toList();
        if (holds(kept)) {
            return false;
        }
        int lastReply = items.size() - 1;
        while (lastReply >= 0 && !(items.get(lastReply).message() instanceof Message.Assistant)) {
            lastReply--;
        }
        boolean changedThePast = false;
        // Changing the past costs the server's cache, so it frees half of the room. Unseen images stay if they fit.
        for (int i = 0; i < items.size() && !fit(kept, i < lastReply ? 2 : 1); i++) {
            Conversation.Item item = items.get(i);
            if (!item.message().images().isEmpty()) {
                kept = kept.subList(item.message().images().size(), kept.size());
                items.set(i, new Conversation.Item(item.seq(), withNote(item.message()), item.lostItsBasis()));
                changedThePast |= i < lastReply;
            }
        }
        return changedThePast;
    }

    private static boolean fit(List<Image> images, int divisor) {
        return images.size() <= MAX_IMAGES / divisor
                && images.stream().mapToLong(image -> image.base64().length()).sum() <= MAX_BYTES / divisor;
    }

    private static Message withNote(Message message) {
        if (message instanceof Message.ToolResult result) {
            return new Message.ToolResult(result.callId(), result.text() + "\n" + NOTE, List.of(), result.failed());
        }
        return new Message.User(
                Stream.concat(((Message.User) message).texts().stream(), Stream.of(NOTE))
                        .toList(),
                List.of());
    }
}
