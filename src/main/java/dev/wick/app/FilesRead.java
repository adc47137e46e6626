package dev.wick.app;

import dev.wick.base.Phrase;
import dev.wick.config.Settings;
import dev.wick.knowledge.Library;
import dev.wick.os.Environment;
import dev.wick.os.file.Workspace;
import dev.wick.tool.WorkspacePlaces;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Lists the files that a session starts with: settings, script tools, instructions, skills, commands and roles. */
public final class FilesRead {
    private FilesRead() {}

    /** Returns their names as people write them. What is left out of them goes to {@code warnings}. */
    public static List<String> in(
            Path folder, Environment environment, Settings settings, boolean trusted, Consumer<Phrase> warnings)
            throws IOException {
        Workspace workspace = new Workspace(folder, environment.home(), settings.encoding());
        Predicate<Path> hidden = new WorkspacePlaces(workspace, environment).hiddenBy(settings.rules());
        Library library = new Library(workspace, environment, trusted, hidden, warnings);
        return Stream.concat(settings.filesRead(environment, folder).stream(), library.readAll().stream())
                .map(file ->
                        file.startsWith(workspace.root()) ? workspace.describe(file) : environment.abbreviate(file))
                .toList();
    }
}
