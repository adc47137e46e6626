package dev.wick.front.telegram;

import dev.wick.base.Json;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Saves the files that come with messages in the workspace, where a mention can attach them. */
record Inbox(Path workspace, BotApi api) {
    private static final String FOLDER = ".wick/inbox";
    private static final List<String> KINDS = List.of("document", "audio", "video", "voice");
    private static final int MAX_NAME_CHARS = 60;

    /** Returns a mention of the message's file, or "" if it has none. */
    String receive(Incoming incoming) throws IOException {
        Json message = incoming.message();
        Optional<Json> photo = message.get("photo").items().stream()
                .max(Comparator.comparingLong(
                        size -> size.get("width").asLong(0) * size.get("height").asLong(0)));
        if (photo.isPresent()) {
            return save(photo.get(), "photo.jpg");
        }
        for (String kind : KINDS) {
            if (message.get(kind).isPresent()) {
                return save(
                        message.get(kind), message.get(kind).get("file_name").text(kind));
            }
        }
        return "";
    }

    private String save(Json file, String givenName) throws IOException {
        if (file.get("file_size").asLong(0) > BotApi.MAX_FILE_BYTES) {
            throw new IOException("Telegram lets a bot fetch at most 20 MB");
        }
        byte[] content;
        try {
            content = api.download(file.get("file_id").text());
        } catch (ApiFailure e) {
            throw new IOException(e.description(), e);
        }
        Path folder = folder();
        String name = safeName(givenName);
        for (int number = 1; ; number++) {
            try {
                Files.write(folder.resolve(number + "-" + name), content, StandardOpenOption.CREATE_NEW);
                return "@\"" + FOLDER + "/" + number + "-" + name + "\"";
            } catch (FileAlreadyExistsException taken) {
                // On to the next number.
            }
        }
    }

    /** A project must not get to choose, with a link, where files are written. */
    private Path folder() throws IOException {
        Path folder = workspace.resolve(FOLDER);
        if (Files.isSymbolicLink(folder) || Files.isSymbolicLink(folder.getParent())) {
            throw new IOException(FOLDER + " leads through a symbolic link, and must be a real folder");
        }
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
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
