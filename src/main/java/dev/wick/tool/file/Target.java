package dev.wick.tool.file;

import static java.util.stream.Collectors.joining;

import dev.wick.os.file.Workspace;
import dev.wick.protocol.Effect;
import dev.wick.tool.Arguments;
import dev.wick.tool.Tool;
import dev.wick.tool.ToolException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** The file or folder that a call names, resolved to where it really is. */
public record Target(Workspace workspace, String given, Path path) {
    public static Target of(Workspace workspace, String given) throws IOException {
        Path path = workspace.resolve(given);
        if (workspace.contains(path)) {
            workspace.requirePresent();
        }
        return new Target(workspace, given, path);
    }

    /** Like {@link #of}, but a name that is missing stands for the one that exists and looks just the same. */
    static Target meantBy(Workspace workspace, String given, Predicate<Path> hidden) throws IOException {
        Target target = of(workspace, given);
        if (Files.exists(target.path) || target.isHiddenAsSpelled(hidden)) {
            return target;
        }
        Path meant = NearestName.lookAlike(target.path, hidden);
        return meant.equals(target.path) ? target : of(workspace, workspace.describe(meant));
    }

    /** Corrects a call's "path" to what it {@link #meantBy means}. */
    public static Optional<Tool.Correction> correctLookAlike(String tool, Workspace workspace, Arguments arguments)
            throws ToolException, IOException {
        String given = arguments.text("path", ".");
        String meant = meantBy(workspace, given, arguments.caller().hidden()).given;
        return meant.equals(given)
                ? Optional.empty()
                : Optional.of(new Tool.Correction(
                        tool,
                        arguments.all().with("path", meant),
                        "The path that you gave only looks like the real one, which was used: " + meant));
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

    /** The error suggests a near name, but none that is {@code hidden}. */
    public void requireExists(Predicate<Path> hidden) throws ToolException {
        if (Files.exists(path)) {
            return;
        }
        List<Path> near = isHiddenAsSpelled(hidden) ? List.of() : NearestName.suggestions(workspace, path, hidden);
        String advice = near.isEmpty()
                ? "Relative paths start at " + workspace.root() + "; list_dir shows what is there."
                : near.stream().map(workspace::describe).collect(joining(" or ", "Did you mean ", "?"));
        throw new ToolException(name() + " does not exist. " + advice);
    }

    /** A rule may name a link on the way, which the real path no longer shows. */
    private boolean isHiddenAsSpelled(Predicate<Path> hidden) {
        return hidden.test(workspace.root().resolve(given).normalize());
    }

    /** Whether the name itself is a link, which {@link #path} has followed. */
    boolean isLink() throws IOException {
        int slash = given.lastIndexOf('/');
        return Files.isSymbolicLink(
                workspace.resolve(given.substring(0, slash + 1)).resolve(given.substring(slash + 1)));
    }
}
