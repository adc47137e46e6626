package dev.wick.front.telegram;

import dev.wick.base.Catalogue;
import dev.wick.base.Json;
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

    private record Offer(Voice voice, Post post, RichText text, List<Controls.Choice> choices) {}

    private final Map<String, Offer> offers = new LinkedHashMap<>();

    void offer(Voice voice, RichText text, List<Controls.Choice> choices) {
        offer(voice, voice.post(false), text.pages().get(0), choices);
    }

    /** {@code page} must fit a message. */
    synchronized void offer(Voice voice, Post post, RichText page, List<Controls.Choice> choices) {
        String key = UUID.randomUUID().toString();
        offers.put(key, new Offer(voice, post, page, choices));
        if (offers.size() > MAX_SETS) {
            offers.remove(offers.keySet().iterator().next());
        }
        Catalogue language = voice.outbox().languages().of(post.chat);
        List<Json> rows = new ArrayList<>();
        for (int i = 0; i < Math.min(MAX_BUTTONS, choices.size()); i++) {
            String label = Narrator.excerpt(language.text(choices.get(i).label()), LABEL_CELLS);
            rows.add(Json.of(List.of(Json.object("text", label, "callback_data", key + ":" + i))));
        }
        voice.show(post, page, rows);
    }

    /** What the button does, if it is one of these and still works. */
    synchronized Optional<Runnable> press(long user, String data) {
        String[] parts = data.split(":", 2);
        Offer offer = offers.get(parts[0]);
        if (offer == null
                || offer.post().chat != user
                || !parts[parts.length - 1].matches("\\d{1,2}")
                || Integer.parseInt(parts[1]) >= offer.choices().size()) {
            return Optional.empty();
        }
        offers.remove(parts[0]);
        offer.voice().show(offer.post(), offer.text(), List.of());
        return Optional.of(offer.choices().get(Integer.parseInt(parts[1])).action());
    }
}
