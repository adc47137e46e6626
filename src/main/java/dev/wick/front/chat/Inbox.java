package dev.wick.front.chat;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.HeadAndTail;
import dev.wick.base.IoFailure;
import dev.wick.os.Programs;
import dev.wick.os.file.SafeFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Saves the files that come with messages in the workspace, where a mention can attach them. */
record Inbox(Path workspace, ChatBot.Setup setup, Cancellation cancellation) {
    private static final Duration TIME_TO_TRANSCRIBE = Duration.ofMinutes(5);
    private static final String FOLDER = ".wick/inbox";
    private static final int MAX_NAME_CHARS = 60;

    /** Returns a mention of the file, or the words of a voice message. */
    String receive(Incoming.File file) throws IOException {
        return file.isVoice() ? transcribe(file) : mention(save(file));
    }

    private String transcribe(Incoming.File voice) throws IOException {
        String command = setup.settings().transcribe();
        String app = setup.settings().section();
        if (command.isEmpty()) {
            throw new IoFailure(phrase(
                    "wick cannot listen to a voice message until \"{0}.transcribe\" in config.json names a command that turns it into text",
                    app));
        }
        Path file = save(voice);
        Programs.Result result = Programs.run(
                setup.environment().without(setup.transport().secretVariables()),
                List.of("sh", "-c", command + " \"$1\"", "sh", file.toString()),
                "",
                TIME_TO_TRANSCRIBE,
                cancellation);
        if (!result.succeeded() || result.output().isBlank()) {
            throw new IoFailure(
                    result.succeeded()
                            ? phrase("the command in \"{0}.transcribe\" printed nothing", app)
                            : phrase(
                                    "the command in \"{1}.transcribe\" failed ({0})",
                                    Narrator.excerpt(result.errors(), 300), app));
        }
        return HeadAndTail.cut(result.output().strip(), 100_000);
    }

    private static String mention(Path saved) {
        return "@\"" + FOLDER + "/" + saved.getFileName() + "\"";
    }

    private Path save(Incoming.File file) throws IOException {
        byte[] content;
        try {
            content = setup.transport().download(file, cancellation);
        } catch (ChatFailure e) {
            throw new IoFailure(e.explanation(), e);
        }
        Path folder = folder();
        String name = safeName(file.name());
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
