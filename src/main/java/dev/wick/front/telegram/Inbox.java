package dev.wick.front.telegram;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.HeadAndTail;
import dev.wick.base.IoFailure;
import dev.wick.base.Json;
import dev.wick.os.Environment;
import dev.wick.os.file.SafeFiles;
import dev.wick.os.process.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Saves the files that come with messages in the workspace, where a mention can attach them. */
record Inbox(Path workspace, BotApi api, Environment environment) {
    private static final Duration TIME_TO_TRANSCRIBE = Duration.ofMinutes(5);
    private static final String FOLDER = ".wick/inbox";
    private static final List<String> KINDS = List.of("document", "audio", "video", "voice");
    private static final int MAX_NAME_CHARS = 60;

    static boolean hasFile(Incoming incoming) {
        return incoming.message().get("photo").isPresent()
                || KINDS.stream().anyMatch(kind -> incoming.message().get(kind).isPresent());
    }

    /** Returns a mention of the message's file, the words of a voice message, or "" if it has neither. */
    String receive(Incoming incoming) throws IOException {
        Json message = incoming.message();
        Optional<Json> photo = message.get("photo").items().stream()
                .max(Comparator.comparingLong(
                        size -> size.get("width").asLong(0) * size.get("height").asLong(0)));
        if (photo.isPresent()) {
            return mention(save(photo.get(), "photo.jpg"));
        }
        if (message.get("voice").isPresent()) {
            return transcribe(message.get("voice"));
        }
        for (String kind : KINDS) {
            if (message.get(kind).isPresent()) {
                return mention(save(
                        message.get(kind), message.get(kind).get("file_name").text(kind)));
            }
        }
        return "";
    }

    private String transcribe(Json voice) throws IOException {
        String command = api.settings().transcribe();
        if (command.isEmpty()) {
            throw new IoFailure(
                    phrase(
                            "wick cannot listen to a voice message until \"telegram.transcribe\" in config.json names a command that turns it into text"));
        }
        Path file = save(voice, "voice.ogg");
        Programs.Result result = Programs.run(
                environment.without(Set.of(BotSettings.TOKEN_VARIABLE)),
                List.of("sh", "-c", command + " \"$1\"", "sh", file.toString()),
                "",
                TIME_TO_TRANSCRIBE,
                api.cancellation());
        if (!result.succeeded() || result.output().isBlank()) {
            throw new IoFailure(
                    result.succeeded()
                            ? phrase("the command in \"telegram.transcribe\" printed nothing")
                            : phrase(
                                    "the command in \"telegram.transcribe\" failed ({0})",
                                    Narrator.excerpt(result.errors(), 300)));
        }
        return HeadAndTail.cut(result.output().strip(), 100_000);
    }

    private static String mention(Path saved) {
        return "@\"" + FOLDER + "/" + saved.getFileName() + "\"";
    }

    private Path save(Json file, String givenName) throws IOException {
        if (file.get("file_size").asLong(0) > BotApi.MAX_FILE_BYTES) {
            throw new IoFailure(phrase("Telegram lets a bot fetch at most 20 MB"));
        }
        byte[] content;
        try {
            content = api.download(file.get("file_id").text());
        } catch (ApiFailure e) {
            throw new IoFailure(e.explanation(), e);
        }
        Path folder = folder();
        String name = safeName(givenName);
        for (int number = 1; ; number++) {
            Path saved = folder.resolve(number + "-" + name);
            if (SafeFiles.createPrivate(saved)) {
                return Files.write(saved, content);
            }
        }
    }

    /** A project must not get to choose, with a link, where files are written. */
    private Path folder() throws IOException {
        Path folder = workspace.resolve(FOLDER);
        if (Files.isSymbolicLink(folder) || Files.isSymbolicLink(folder.getParent())) {
            throw new IoFailure(phrase("{0} leads through a symbolic link, and must be a real folder", FOLDER));
        }
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(workspace.resolve(".wick"));
            SafeFiles.createPrivateFolder(folder);
            Files.writeString(folder.resolve(".gitignore"), "*\n");
        }
        return folder;
    }

    /** Keeps the end, which has the extension. */
    private static String safeName(String given) {
        String end = given.substring(Math.max(0, given.length() - MAX_NAME_CHARS));
        return end.replaceAll("[^\\p{L}\\p{N}._-]", "_");
    }
}
