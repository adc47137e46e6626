package dev.wick.knowledge;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.IoErrors;
import dev.wick.base.Resources;
import dev.wick.os.device.Termux;
import dev.wick.os.file.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Writes the system prompt. A conversation keeps the one that it started with. */
public record SystemPrompt(Workspace workspace, Library library, Optional<Memory> memory) {

    public String text() {
        String date = LocalDate.ofEpochDay(TimeUnit.MILLISECONDS.toDays(System.currentTimeMillis()))
                .toString();
        return Resources.text("prompts/system.md") + "\nWorkspace: " + workspace.root() + "\nSystem: "
                + system() + "\nDate (UTC): " + date
                + section("Your notes from earlier conversations:", notes()) + "\n\n" + instructions();
    }

    /** The part of the prompt that comes from files which may change during a conversation. */
    public String instructions() {
        String text = section("Follow these; where they differ, the later one wins.", library.instructions())
                + section("Skills. When one fits the task, read its file first and follow it:", library.skills())
                + section(
                        "These folders belong to the workspace too:",
                        workspace.added().stream().map(Path::toString).collect(Collectors.joining("\n")));
        return "<instructions>\n" + (text.isEmpty() ? "None." : text.strip()) + "\n</instructions>";
    }

    private String system() {
        return Termux.isHost(library.environment())
                ? Resources.text("prompts/android.md").strip()
                : System.getProperty("os.name");
    }

    private String notes() {
        try {
            return memory.isPresent() ? memory.get().recall("") : "";
        } catch (IOException e) {
            library.warn(phrase("The model does not get its notes: {0}.", IoErrors.describe(e)));
            return "";
        }
    }

    private static String section(String heading, String body) {
        return body.isEmpty() ? "" : "\n\n" + heading + "\n" + body;
    }
}
