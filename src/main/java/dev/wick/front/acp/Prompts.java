package dev.wick.front.acp;

import dev.wick.base.Json;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;

/** Turns the blocks of a prompt into one message. */
final class Prompts {
    private Prompts() {}

    static String textOf(Json blocks) throws Wire.Refusal {
        List<String> parts = new ArrayList<>();
        for (Json block : blocks.items()) {
            Json resource = block.get("resource");
            if (block.get("type").text().equals("text")) {
                parts.add(block.get("text").text());
            } else if (block.get("type").text().equals("resource_link")) {
                parts.add(mention(block.get("uri").text()));
            } else if (resource.get("text").isText()) {
                parts.add("<attached uri=" + resource.get("uri") + ">\n"
                        + resource.get("text").text() + "\n</attached>");
            } else {
                throw new Wire.Refusal(
                        Wire.INVALID_PARAMS,
                        "wick takes text and links to files. Save a picture in the project, and link to it.");
            }
        }
        String text = String.join("\n", parts);
        if (text.isBlank()) {
            throw new Wire.Refusal(Wire.INVALID_PARAMS, "The prompt is empty.");
        }
        return text;
    }

    /** A file is attached as any mention is, so the rules apply. Another address stays text. */
    private static String mention(String uri) {
        try {
            String path = uri.startsWith("file:") ? new URI(uri).getPath() : null;
            return path == null || path.contains("\"") ? uri : "@\"" + path + "\"";
        } catch (URISyntaxException e) {
            return uri;
        }
    }
}
