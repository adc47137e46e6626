package dev.wick.agent.model;

import dev.wick.base.Phrase;
import dev.wick.protocol.Image;
import dev.wick.protocol.Message;
import dev.wick.provider.ProviderException;
import dev.wick.tool.file.Picture;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.stream.Stream;

/** The images that one model's server has refused. Each is scaled down or left out of requests; the log keeps it. */
final class RefusedImages {
    private static final String NOTE = "[An image was left out, because the server refused it.]";

    /** What is sent in place of an image: a smaller one, or none. The keys go when the conversation drops them. */
    private final Map<Image, Optional<Image>> standIns = new WeakHashMap<>();

    List<Message> applyTo(List<Message> messages) {
        return standIns.isEmpty()
                ? messages
                : messages.stream().map(this::applyTo).toList();
    }

    /** Returns what to tell the user, or empty if the request had no image. */
    Optional<Phrase> learn(ProviderException refusal, List<Message> sent) {
        List<Image> suspects = suspects(refusal, sent);
        boolean isTooLarge = refusal.kind() == ProviderException.Kind.IMAGE_TOO_LARGE;
        int scaled = 0;
        for (Image image : suspects) {
            Optional<Image> smaller = isTooLarge ? Picture.smaller(image) : Optional.empty();
            scaled += smaller.isPresent() ? 1 : 0;
            standIns.put(originalOf(image), smaller);
        }
        if (suspects.isEmpty()) {
            return Optional.empty();
        }
        Phrase remedy = scaled == suspects.size()
                ? Phrase.count(
                        scaled,
                        "The server refused the request's images, so one is scaled down.",
                        "The server refused the request's images, so {0} are scaled down.")
                : Phrase.count(
                        suspects.size(),
                        "The server refused the request's images, so one is left out.",
                        "The server refused the request's images, so {0} are left out.");
        return Optional.of(
                Phrase.join("\n", List.of(remedy, refusal.explanation().firstLine())));
    }

    private Image originalOf(Image sent) {
        for (Map.Entry<Image, Optional<Image>> entry : standIns.entrySet()) {
            if (entry.getValue().equals(Optional.of(sent))) {
                return entry.getKey();
            }
        }
        return sent;
    }

    private static List<Image> suspects(ProviderException refusal, List<Message> sent) {
        if (refusal.kind() == ProviderException.Kind.TOO_MANY_IMAGES) {
            List<Image> all = sent.stream()
                    .flatMap(message -> message.images().stream())
                    .distinct()
                    .toList();
            return all.subList(0, (all.size() + 1) / 2);
        }
        return refusal.culprits().images().isEmpty()
                ? newest(sent)
                : refusal.culprits().images();
    }

    /** The server has taken the earlier ones before. */
    private static List<Image> newest(List<Message> messages) {
        List<Image> images = new ArrayList<>();
        for (int i = messages.size() - 1;
                i >= 0 && (images.isEmpty() || !(messages.get(i) instanceof Message.Assistant));
                i--) {
            images.addAll(messages.get(i).images());
        }
        return images;
    }

    private Message applyTo(Message message) {
        List<Image> images = message.images().stream()
                .flatMap(image -> standIns.getOrDefault(image, Optional.of(image)).stream())
                .toList();
        boolean lostAny = images.size() < message.images().size();
        if (message instanceof Message.ToolResult result) {
            return new Message.ToolResult(
                    result.callId(), result.text() + (lostAny ? "\n" + NOTE : ""), images, result.failed());
        }
        if (message instanceof Message.User user) {
            return new Message.User(
                    lostAny
                            ? Stream.concat(user.texts().stream(), Stream.of(NOTE))
                                    .toList()
                            : user.texts(),
                    images);
        }
        return message;
    }
}
