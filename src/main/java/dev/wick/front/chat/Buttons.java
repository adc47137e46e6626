package dev.wick.front.chat;

import dev.wick.base.Catalogue;
import dev.wick.front.common.Controls;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** Buttons that are no answer to a question. Each set works once, for the user that it was sent to, and only in this run. */
final class Buttons {
    private static final int MAX_SETS = 100;
    private static final int MAX_BUTTONS = 12;
    private static final int LABEL_CELLS = 50;

    private record Offer(SessionSender sender, Post post, RichText text, List<Controls.Choice> choices) {}

    private final Map<String, Offer> offers = new LinkedHashMap<>();

    void offer(SessionSender sender, RichText text, List<Controls.Choice> choices) {
        offer(sender, sender.post(false), text.pages().get(0), choices);
    }

    /** {@code page} must fit a message. */
    void offer(SessionSender sender, Post post, RichText page, List<Controls.Choice> choices) {
        String key = UUID.randomUUID().toString();
        offers.put(key, new Offer(sender, post, page, choices));
        if (offers.size() > MAX_SETS) {
            offers.remove(offers.keySet().iterator().next());
        }
        Catalogue language = sender.outbox().languages().of(post.chat);
        List<List<ChatTransport.Button>> rows = new ArrayList<>();
        for (int i = 0; i < Math.min(MAX_BUTTONS, choices.size()); i++) {
            String label = Narrator.excerpt(language.text(choices.get(i).label()), LABEL_CELLS);
            rows.add(List.of(new ChatTransport.Button(label, key + ":" + i)));
        }
        sender.show(post, page, rows);
    }

    /** What the button does, if it is one of these and still works. */
    Optional<Runnable> press(long user, String data) {
        String[] parts = data.split(":", 2);
        Offer offer = offers.get(parts[0]);
        if (offer == null
                || offer.post().chat != user
                || !parts[parts.length - 1].matches("\\d{1,2}")
                || Integer.parseInt(parts[1]) >= offer.choices().size()) {
            return Optional.empty();
        }
        offers.remove(parts[0]);
        offer.sender().show(offer.post(), offer.text(), List.of());
        return Optional.of(offer.choices().get(Integer.parseInt(parts[1])).action());
    }
}
