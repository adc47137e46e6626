package dev.wick.agent;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.IoErrors;
import dev.wick.os.file.Workspace;
import dev.wick.protocol.Event;
import dev.wick.session.EventBus;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Collectors;

/** Carries out /add-dir. It takes effect at once, and the model is told with the next message. */
record AddedFolders(EventBus bus, Agent.Equipment equipment) {
    void add(String name) {
        Workspace workspace = equipment.systemPrompt().workspace();
        if (name.isEmpty()) {
            String folders = workspace.folders().stream().map(Path::toString).collect(Collectors.joining(", "));
            bus.publish(Event.info(phrase("The workspace is {0}. /add-dir PATH adds a folder.", folders)));
            return;
        }
        try {
            Path folder = workspace.folderToAdd(name);
            if (!workspace.add(folder)) {
                bus.publish(Event.info(phrase("{0} is in the workspace already.", folder)));
                return;
            }
            equipment.permissions().coverAddedFolders();
            bus.publish(new Event.TermsSet(
                    equipment.toolbox().shell().isSandboxed(),
                    workspace.added().stream().map(Path::toString).toList()));
            bus.publish(Event.info(phrase("Added {0} to this session's workspace.", folder)));
        } catch (IOException e) {
            bus.publish(Event.warning(IoErrors.describe(e)));
        }
    }
}
