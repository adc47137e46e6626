package dev.wick.app;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.IoErrors;
import dev.wick.config.ConfigException;
import dev.wick.os.file.Workspace;
import dev.wick.protocol.Event;
import dev.wick.session.Session;
import dev.wick.worktree.Task;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Decides which folders a session has besides its own: those in its log, and those of the spec. */
final class FolderChoice {
    private final Workspace workspace;
    private final List<Path> given = new ArrayList<>();
    /** From a settings file, which may be shared with machines that have other folders. */
    private final List<String> configured;

    FolderChoice(Workspace workspace, List<String> names, List<String> configured) throws ConfigException {
        this.workspace = workspace;
        this.configured = configured;
        try {
            for (String name : names) {
                given.add(workspace.folderToAdd(name));
            }
        } catch (IOException e) {
            throw new ConfigException(phrase("--add-dir: {0}", IoErrors.describe(e)));
        }
    }

    /** A resumed session gets the spec's folders only if the spec {@code overrides}. */
    Workspace forSession(Session session, Optional<Task> task, boolean overrides) {
        Workspace own = task.map(its -> workspace.inTree(
                        its.folder(),
                        new Workspace.Origin(
                                its.tree(),
                                its.repository().checkout(),
                                its.repository().sharedGitFolder())))
                .orElseGet(workspace::withoutAdded);
        for (String name :
                session.conversation().terms().map(Event.TermsSet::folders).orElse(List.of())) {
            if (isStillThere(name)) {
                own.add(Path.of(name));
                session.bus().publish(Event.info(phrase("This session keeps its added folder {0}.", name)));
            } else {
                session.bus()
                        .publish(Event.warning(phrase(
                                "The added folder {0} has gone or leads elsewhere, so it is left out. /add-dir adds it again.",
                                name)));
            }
        }
        if (overrides || session.resumedAt() == 0) {
            given.forEach(own::add);
            for (String name : configured) {
                try {
                    own.add(workspace.folderToAdd(name));
                } catch (IOException e) {
                    session.bus()
                            .publish(Event.warning(phrase(
                                    "A folder in additionalDirectories is left out. {0}", IoErrors.describe(e))));
                }
            }
        }
        return own;
    }

    private boolean isStillThere(String name) {
        try {
            return workspace.folderToAdd(name).toString().equals(name);
        } catch (IOException gone) {
            return false;
        }
    }
}
