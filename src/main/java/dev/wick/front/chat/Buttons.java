package dev.wick.front.chat;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Catalogue;
import dev.wick.base.Phrase;
import dev.wick.front.common.Controls;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * Choices that are no answer to a question. Each set works once, for the user that it was sent to, and only in this run.
 * In a chat without buttons, "/2" picks from the latest set.
 */
final class Buttons {
    private static final int MAX_SETS = 100;
    private static final int MAX_BUTTONS = 12;
    private static final int LABEL_CELLS = 50;
    private static final int LINE_CELLS = 150;

    private record Offer(SessionSender sender, Post post, RichText text, List<Controls.Choice> choices) {}

    private final Map<String, Offer> offers = new LinkedHashMap<>();

    private String latest = "";
    private boolean isConfirming;

    /** {@code besideButtons} follows the heading only in a chat that has buttons. Any other gets a list of the choices. */
    void offer(SessionSender sender, RichText heading, RichText besideButtons, List<Controls.Choice> choices) {
        if (sender.outbox().isInteractive()) {
            offer(
                    sender,
                    sender.post(false),
                    heading.plus("\n\n", besideButtons).pages().get(0),
                    choices);
            return;
        }
        List<String> lines = new ArrayList<>();
        for (Controls.Choice choice : choices) {
            Phrase line = Phrase.join(" · ", List.of(choice.label(), choice.detail()));
            lines.add("/" + (lines.size() + 1) + " "
                    + Narrator.excerpt(sender.language().text(line), LINE_CELLS));
        }
        lines.add(sender.language().tr("To pick one, send its number with the slash, as in /1."));
        offer(
                sender,
                sender.post(Post.Kind.QUESTION, false),
                heading.plus("\n\n", RichText.of(String.join("\n", lines)))
                        .pages()
                        .get(0),
                choices);
    }

    /** Asks whether to do {@code yes}. The first choice is "no", so that a slip changes nothing. */
    void confirm(SessionSender sender, Phrase question, Controls.Choice yes) {
        Controls.Choice no =
                new Controls.Choice(phrase("No"), Phrase.NONE, () -> sender.say(phrase("Nothing was changed.")));
        offer(sender, RichText.of(sender.language().text(question)), RichText.EMPTY, List.of(no, yes));
        isConfirming = true;
    }

    /** Whether a typed Y or N may be meant for a confirmation. */
    boolean isConfirming() {
        return isConfirming && offers.containsKey(latest);
    }

    void userMovedOn() {
        isConfirming = false;
    }

    /** What a message such as "/2" picks, if the latest set was in the chat when it was written. */
    Optional<Runnable> pick(Incoming message) {
        Offer offer = offers.get(latest);
        if (offer == null
                || !offer.post().precedes(message)
                || (message.repliesTo() != 0 && message.repliesTo() != offer.post().messageId)) {
            return Optional.empty();
        }
        return press(
                message.sender(),
                latest + ":" + (Integer.parseInt(message.text().substring(1)) - 1));
    }

    /** {@code page} must fit a message. */
    void offer(SessionSender sender, Post post, RichText page, List<Controls.Choice> choices) {
        String key = UUID.randomUUID().toString();
        latest = key;
        isConfirming = false;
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
