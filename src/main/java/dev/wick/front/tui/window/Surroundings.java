package dev.wick.front.tui.window;

import dev.wick.config.Settings;
import dev.wick.front.tui.term.Themes;
import dev.wick.os.Environment;
import dev.wick.protocol.Secrets;
import dev.wick.protocol.Sessions;
import java.nio.file.Path;

/** What the screen needs besides a terminal and a session. */
public record Surroundings(
        Path workspace, Environment environment, Settings settings, Themes themes, Sessions sessions, Secrets secrets) {

    /** The screen keeps its own settings when it shows a session of another folder. */
    public Surroundings in(Path folder, Sessions itsSessions) {
        return new Surroundings(folder, environment, settings, themes, itsSessions, secrets);
    }
}
