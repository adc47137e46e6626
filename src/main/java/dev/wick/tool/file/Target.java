package dev.wick.tool.file;

import dev.wick.os.file.Workspace;
import dev.wick.protocol.Effect;
import dev.wick.tool.ToolException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The file or folder that a call names, resolved to where it really is. */
public record Target(Workspace workspace, String given, Path path) {
    public static Target of(Workspace workspace, String given) throws IOException {
        return new Target(workspace, given, workspace.resolve(given));
    }

    public String name() {
        return workspace.describe(path);
    }

    public boolean isOutside() {
        return !workspace.contains(path);
    }

    public List<Effect> reading() {
        return List.of(new Effect(Effect.Kind.READ, given));
    }

    List<Effect> writing() {
        return List.of(new Effect(Effect.Kind.WRITE, given));
    }

    /** A link may have been changed while the user was deciding. */
    public void requireUnmoved() throws IOException, ToolException {
        if (!workspace.resolve(given).equals(path)) {
            throw new ToolException(given + " now leads to another place, so nothing was done. Send the call again.");
        }
    }

    public void requireExists() throws ToolException {
        if (!Files.exists(path)) {
            throw new ToolException(name() + " does not exist. Relative paths start at " + workspace.root()
                    + "; list_dir shows what is there.");
        }
    }
}
