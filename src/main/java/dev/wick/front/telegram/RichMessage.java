package dev.wick.front.telegram;

import static java.util.stream.Collectors.joining;

import dev.wick.base.Json;
import dev.wick.base.Untranslated;
import java.util.stream.Stream;

/** Reads a formatted message, which has blocks in place of a text, as plain Markdown. */
@Untranslated // the model reads it
final class RichMessage {
    private RichMessage() {}

    static String textOf(Json holder) {
        return String.join("\n", holder.get("blocks").items(RichMessage::block));
    }

    private static String block(Json block) {
        String text = inline(block);
        return switch (block.get("type").text()) {
            case "pre" -> "```" + block.get("language").text() + "\n" + text + "\n```";
            case "heading" -> "# " + text;
            case "list" ->
                String.join(
                        "\n", block.get("items").items(item -> item.get("label").text("-") + " " + textOf(item)));
            case "table" ->
                String.join("\n", block.get("cells").items(row -> String.join(" | ", row.items(RichMessage::inline))));
            case "photo", "video", "audio", "animation", "document", "voice_note" ->
                "[a file that wick did not fetch] " + inline(block.get("caption"));
            default ->
                Stream.of(
                                inline(block.get("summary")),
                                text,
                                textOf(block),
                                inline(block.get("caption")),
                                inline(block.get("credit")))
                        .filter(part -> !part.isEmpty())
                        .collect(joining("\n"));
        };
    }

    private static String inline(Json text) {
        if (text.isArray()) {
            return String.join("", text.items(RichMessage::inline));
        }
        if (!text.isObject()) {
            return text.text();
        }
        String words = inline(text.get("text").or(text.get("expression")).or(text.get("alternative_text")));
        String address = text.get("url").text(words);
        return address.equals(words) ? words : words + " (" + address + ")";
    }
}
