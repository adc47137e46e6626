package dev.wick.front.tui.window;

import dev.wick.config.Settings;
import dev.wick.front.tui.term.Themes;
import dev.wick.os.Environment;
import dev.wick.os.file.Workspace;
import dev.wick.protocol.Secrets;
import dev.wick.protocol.Sessions;
import java.io.IOException;
import java.nio.file.Path;

/** What the screen needs besides a terminal and a session. */
public record Surroundings(
        Path workspace, Environment environment, Settings settings, Themes themes, Sessions sessions, Secrets secrets) {
    /** What the paths that the user types start from. */
    public Workspace paths() throws IOException {
        return new Workspace(workspace, environment.home());
    }

    /** The screen keeps its own settings when it shows a session of another folder. */
    public Surroundings in(Path folder, Sessions itsSessions) {
        return new Surroundings(folder, environment, settings, themes, itsSessions, secrets);
    }
}
