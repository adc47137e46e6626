package dev.wick.front.acp;

import static dev.wick.base.UserLanguage.tr;
import static java.util.stream.Collectors.joining;

import dev.wick.base.Json;
import dev.wick.base.Untranslated;
import dev.wick.protocol.Command;
import dev.wick.protocol.Image;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns the blocks of a prompt into one message. */
final class Prompts {
    /** A path, and perhaps the lines that are meant, as in "#L3:9". */
    private static final Pattern FILE = Pattern.compile("file:(?://(?:localhost)?)?(/.*?)(?:#(L\\d[\\dL:-]*))?");

    private static final Pattern RECAP_END =
            Pattern.compile("<system_context>Continuing from previous session with (\\d{1,4}) recent.*");
    private static final Pattern RECAP = Pattern.compile("(?s)<previous_user_message>(.*)</previous_user_message>");

    /** {@code typed} is only the text, without the files that the editor has added. A command or a short answer is read from it. */
    record Prompt(Command.Say message, String typed) {}

    private Prompts() {}

    static Prompt read(Json given) throws Wire.Refusal {
        List<Json> blocks = new ArrayList<>(withoutRecap(given.items()));
        String typed = blocks.stream()
                .map(block -> block.get("text").text())
                .filter(text -> !text.isEmpty())
                .collect(joining("\n"));
        if (typed.startsWith("/")) { // only a message's first word calls a prompt command
            blocks.sort(Comparator.comparing(block -> !block.get("text").isText()));
        }
        return new Prompt(messageOf(blocks), typed);
    }

    /** avante sends the user's last few messages each time, the newest first. The session has the older ones. */
    private static List<Json> withoutRecap(List<Json> blocks) {
        List<Json> texts =
                blocks.stream().filter(block -> block.get("text").isText()).toList();
        if (texts.isEmpty()) {
            return blocks;
        }
        Matcher end = RECAP_END.matcher(texts.get(texts.size() - 1).get("text").text());
        Matcher newest = RECAP.matcher(texts.get(0).get("text").text());
        if (!end.matches() || !newest.matches() || Integer.parseInt(end.group(1)) != texts.size() - 1) {
            return blocks;
        }
        return Stream.concat(
                        blocks.stream().filter(block -> !texts.contains(block)),
                        Stream.of(texts.get(0).with("text", newest.group(1))))
                .toList();
    }

    /** An embedded file is context, and not the user's own words. */
    private static Command.Say messageOf(List<Json> blocks) throws Wire.Refusal {
        List<String> parts = new ArrayList<>();
        List<String> ownWords = new ArrayList<>();
        List<Image> pictures = new ArrayList<>();
        for (Json block : blocks) {
            Json resource = block.get("resource");
            if (block.get("type").text().equals("text")) {
                parts.add(block.get("text").text());
                ownWords.add(block.get("text").text());
            } else if (block.get("type").text().equals("resource_link")) {
                parts.add(mention(block.get("uri").text()));
                ownWords.add(mention(block.get("uri").text()));
            } else if (resource.get("text").isText()) {
                parts.add(attached(resource));
            } else if (block.get("type").text().equals("image")
                    || resource.get("mimeType").text().startsWith("image/")) {
                pictures.add(picture(block.get("data").or(resource.get("blob")).text()));
            } else {
                throw new Wire.Refusal(
                        Wire.INVALID_PARAMS,
                        tr(
                                "wick takes text, pictures and links to files. Save anything else in the project, and link to it."));
            }
        }
        String text = String.join("\n", parts);
        if (text.isBlank() && pictures.isEmpty()) {
            throw new Wire.Refusal(Wire.INVALID_PARAMS, tr("The prompt is empty."));
        }
        return new Command.Say(text.isBlank() ? "🖼" : text, String.join("\n", ownWords), pictures);
    }

    /** The agent finds out its type from its content. */
    private static Image picture(String base64) throws Wire.Refusal {
        try {
            Base64.getMimeDecoder().decode(base64);
            return new Image("", base64);
        } catch (IllegalArgumentException e) {
            throw new Wire.Refusal(Wire.INVALID_PARAMS, tr("The picture is damaged. Send it again."));
        }
    }

    @Untranslated
    private static String attached(Json resource) {
        return "<attached uri=" + resource.get("uri") + ">\n"
                + resource.get("text").text() + "\n</attached>";
    }

    /** A file is attached as any mention is, so the rules apply. Another address stays text. */
    private static String mention(String uri) {
        Matcher file = FILE.matcher(uri);
        if (!file.matches()) {
            return uri;
        }
        // Some clients leave spaces and percent signs as they are, which a strict reader of addresses refuses.
        String escaped = file.group(1).replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25");
        String path = URLDecoder.decode(escaped, StandardCharsets.UTF_8);
        if (path.contains("\"")) {
            return uri;
        }
        return "@\"" + path + "\"" + (file.group(2) == null ? "" : " (" + file.group(2) + ")");
    }
}
