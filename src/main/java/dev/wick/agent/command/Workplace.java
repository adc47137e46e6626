package dev.wick.agent.command;

import dev.wick.os.Environment;
import dev.wick.os.file.Workspace;
import dev.wick.worktree.Occupancy;
import dev.wick.worktree.Task;
import java.util.Optional;

/**
 * Where a session works.
 *
 * @param occupancy of its folder, or of its task's whole tree
 * @param setUp the command that prepares a task's new tree, or ""
 */
public record Workplace(Workspace workspace, Occupancy occupancy, Optional<Task> task, String setUp) {
    /** A folder that is no task's. */
    public static Workplace of(Workspace workspace, Environment environment) {
        return new Workplace(workspace, new Occupancy(environment, workspace.root()), Optional.empty(), "");
    }
}
