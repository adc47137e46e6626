package dev.wick.provider;

import dev.wick.base.Json;
import dev.wick.protocol.Image;
import dev.wick.protocol.Tokens;
import dev.wick.protocol.ToolSpec;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The images and tools that a refusal points to, by name or by their place in the request. Both may be empty. */
public record RefusedParts(List<Image> images, List<ToolSpec> tools) {
    public static final RefusedParts UNKNOWN = new RefusedParts(List.of(), List.of());

    public static RefusedParts in(ApiError error, Json request, Prompt prompt) {
        return new RefusedParts(images(error.wording(), request, prompt), tools(error.wording(), prompt.tools()));
    }

    /** The images that make up most of a request's bytes, if any do. */
    public static RefusedParts heaviestImages(Prompt prompt, long promptTokens) {
        List<Image> images = prompt.messages().stream()
                .flatMap(message -> message.images().stream())
                .toList();
        LongSummaryStatistics sizes =
                images.stream().mapToLong(image -> image.base64().length()).summaryStatistics();
        if (sizes.getSum() <= promptTokens * Tokens.BYTES_PER_TOKEN) {
            return UNKNOWN;
        }
        return new RefusedParts(
                images.stream()
                        .filter(image -> image.base64().length() > sizes.getMax() / 2)
                        .toList(),
                List.of());
    }

    /** Follows a path such as messages.3.content.1.image.source as far as the request has it. */
    private static List<Image> images(String wording, Json request, Prompt prompt) {
        Matcher path =
                Pattern.compile("\\b(?:messages|input)[.\\[]\\d[\\w.\\[\\]]*").matcher(wording);
        if (!path.find()) {
            return List.of();
        }
        Json block = request;
        for (String step : path.group().split("[.\\[\\]]+", -1)) {
            boolean isIndex = step.matches("\\d{1,9}")
                    && Integer.parseInt(step) < block.items().size();
            block = isIndex
                    ? block.items().get(Integer.parseInt(step))
                    : block.get(step).or(block);
        }
        String sent = block.toString();
        return prompt.messages().stream()
                .flatMap(message -> message.images().stream())
                .filter(image -> sent.contains(image.base64() + '"'))
                .toList();
    }

    private static List<ToolSpec> tools(String wording, List<ToolSpec> tools) {
        List<String> words = List.of(wording.split("[^\\w-]+", -1));
        // A name such as "bash" or "todo" may be any word of the message.
        List<ToolSpec> named = tools.stream()
                .filter(tool ->
                        tool.name().contains("_") && words.contains(tool.name().toLowerCase(Locale.ROOT)))
                .toList();
        if (!named.isEmpty()) {
            return named;
        }
        // Gemini puts all functions in its first tool.
        String list = wording.matches(".*declarations\\[.*") ? "declarations" : "tools";
        return Pattern.compile(list + "[.\\[](\\d{1,4})\\b")
                .matcher(wording)
                .results()
                .map(place -> Integer.parseInt(place.group(1)))
                .filter(index -> index < tools.size())
                .distinct()
                .map(tools::get)
                .toList();
    }
}
