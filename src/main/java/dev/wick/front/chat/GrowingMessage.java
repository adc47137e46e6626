package dev.wick.front.chat;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A stretch of a turn, shown by editing one message. It goes on in further messages when that one is full. */
final class GrowingMessage {
    /** Adjacent one-line items have no gap between them. */
    private record Item(RichText text, boolean isLine) {}

    private final SessionSender sender;
    private final Map<Object, Item> items = new LinkedHashMap<>();
    private final List<Post> posts = new ArrayList<>();

    GrowingMessage(SessionSender sender) {
        this.sender = sender;
    }

    void add(RichText paragraphs) {
        items.put(new Object(), new Item(paragraphs, false));
    }

    /** Adds a line, or changes the one that has this key. */
    void setLine(String key, RichText line) {
        items.put(key, new Item(line, true));
    }

    boolean isFull() {
        return body().plain().length() > RichText.PAGE_CHARS * 3 / 4;
    }

    /** Shows the items, and after them {@code tail}, which is not kept. */
    void show(RichText tail) {
        List<RichText> pages = body().plus("\n\n", tail).pages();
        while (posts.size() < pages.size()) {
            posts.add(sender.post(true));
        }
        for (int i = 0; i < posts.size(); i++) {
            sender.show(posts.get(i), i < pages.size() ? pages.get(i) : RichText.EMPTY, List.of());
        }
    }

    private RichText body() {
        RichText body = RichText.EMPTY;
        boolean afterLine = false;
        for (Item item : items.values()) {
            body = body.plus(afterLine && item.isLine() ? "\n" : "\n\n", item.text());
            afterLine = item.isLine();
        }
        return body;
    }
}
