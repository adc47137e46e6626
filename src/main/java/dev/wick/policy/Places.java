package dev.wick.policy;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** What policy must know of the file system. */
public interface Places {
    /**
     * Where a path leads.
     *
     * @param real its absolute path, with links followed
     * @param spelled its absolute path as it was written, which a rule may name instead
     * @param guarded whether it belongs to git or to wick's own settings and state
     */
    record Place(String real, String spelled, boolean inside, boolean guarded, boolean exists, boolean isFolder) {}

    /** The workspace's absolute path. */
    String root();

    String home();

    /** A relative path starts at the workspace. */
    Place find(String path);

    /** The names in a folder; none if it cannot be read. */
    List<String> namesIn(String folder);

    /** The first file below a real path that {@code wanted} accepts by its absolute path; if {@code tracked}, of those in git. */
    Optional<String> fileBelow(String folder, boolean tracked, Predicate<String> wanted);
}
