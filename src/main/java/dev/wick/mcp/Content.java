package dev.wick.mcp;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.os.file.TextFile;
import dev.wick.protocol.Event;
import dev.wick.protocol.Image;
import dev.wick.tool.Output;
import dev.wick.tool.ToolException;
import dev.wick.tool.file.Picture;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns a server's content blocks into text and images. What a model cannot take is named, never dropped in silence. */
final class Content {
    private static final int MAX_IMAGES = 20;

    private final StringJoiner text = new StringJoiner("\n");
    private final List<Image> images = new ArrayList<>();

    private Content() {}

    static Output ofToolResult(Json result) {
        Content content = new Content();
        result.get("content").items().forEach(content::add);
        Json data = result.get("structuredContent");
        if (data.isPresent() && !repeats(content.text.toString(), data)) {
            content.text.add(data.toString());
        }
        return result.get("isError").asBoolean(false)
                ? new Output(
                        Event.ToolFinished.Status.FAILED, "Error: " + content.text, content.images, phrase("failed"))
                : content.output();
    }

    /** Servers should send their data as text too, and some wrap a plain result in an object of one field. */
    private static boolean repeats(String text, Json data) {
        Json only =
                data.fields().size() == 1 ? data.fields().values().iterator().next() : Json.ABSENT;
        Json parsed = Json.parseOrAbsent(text);
        return parsed.equals(data)
                || (only.isPresent() && (parsed.equals(only) || Json.of(text).equals(only)));
    }

    static Output ofResources(Json result) {
        Content content = new Content();
        result.get("contents").items().forEach(content::addResource);
        return content.output();
    }

    /** A prompt's messages as one. Any that the server puts in the model's mouth are marked as such. */
    static Output ofPrompt(Json result) {
        Content content = new Content();
        for (Json message : result.get("messages").items()) {
            if (message.get("role").text().equals("assistant")) {
                content.text.add("[As if from the assistant:]");
            }
            content.add(message.get("content"));
        }
        return content.output();
    }

    static String describeLink(Json resource) {
        return Stream.of(
                        resource.get("uri").or(resource.get("uriTemplate")),
                        resource.get("name"),
                        resource.get("mimeType"),
                        resource.get("description"))
                .map(Json::text)
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(" | "));
    }

    private Output output() {
        return new Output(
                Event.ToolFinished.Status.DONE,
                text.toString(),
                images,
                images.isEmpty()
                        ? Phrase.count(text.toString().lines().count(), "{0} line", "{0} lines")
                        : Phrase.count(images.size(), "{0} image", "{0} images"));
    }

    private void add(Json block) {
        switch (block.get("type").text()) {
            case "text" -> text.add(block.get("text").text());
            case "image", "audio" ->
                addBytes(block.get("data").text(), block.get("mimeType").text());
            case "resource_link" -> text.add("[Resource: " + describeLink(block) + "]");
            case "resource" -> addResource(block.get("resource"));
            default -> text.add(block.toString());
        }
    }

    private void addResource(Json resource) {
        text.add("[" + resource.get("uri").text() + "]");
        if (resource.get("blob").isText()) {
            addBytes(resource.get("blob").text(), resource.get("mimeType").text());
        } else {
            text.add(resource.get("text").text());
        }
    }

    /** An image is known by its content: one that is not what it claims would fail every later request. */
    private void addBytes(String base64, String type) {
        try {
            byte[] bytes = Base64.getMimeDecoder().decode(base64);
            Optional<Picture> picture = Picture.of(bytes);
            if (picture.isPresent() && images.size() < MAX_IMAGES) {
                images.add(picture.get().toImage());
                text.add("[" + picture.get().describe().english() + "]");
            } else {
                Optional<TextFile> file = type.matches("text/.*|.*(json|xml)") ? TextFile.of(bytes) : Optional.empty();
                text.add(file.map(TextFile::text)
                        .orElse("[" + bytes.length + " bytes of " + type + ", which cannot be shown]"));
            }
        } catch (ToolException tooLarge) {
            text.add("[" + tooLarge.getMessage() + "]");
        } catch (IllegalArgumentException e) {
            text.add("[Damaged " + type + " data]");
        }
    }
}
