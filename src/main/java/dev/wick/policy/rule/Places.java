package dev.wick.policy.rule;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** What policy must know of the file system and the environment. */
public interface Places {
    /**
     * Where a path leads.
     *
     * @param real its absolute path, with links followed
     * @param spelled its absolute path as it was written, which a rule may name instead
     */
    record Place(String real, String spelled, boolean inside, boolean exists, boolean isFolder) {}

    /** {@code path} starts at the folder that is walked. A link to a folder is no folder. */
    record Entry(String path, boolean isFolder, boolean isLink) {}

    /** Why a write to a path asks in every mode. */
    enum Guard {
        NONE,
        /** It belongs to git, or to wick's own settings and state. */
        SETTINGS,
        /** A shell, a login or a timer runs it. */
        START_UP,
        /** It is in the checkout of the task that would write it. */
        CHECKOUT
    }

    /** The workspace's absolute path. */
    String root();

    /** That, and the folders that the user has added to the workspace. */
    List<String> folders();

    String home();

    /** Whether a cd to an absolute path would succeed now. */
    boolean canEnter(String folder);

    /** An environment variable that commands inherit. */
    Optional<String> variable(String name);

    /** A relative path starts at the workspace. */
    Place find(String path);

    /** As {@link Place#spelled}, without a look at the disk. */
    String spelled(String path);

    /** Tells the guard on an absolute path without a look at the disk, by where links lead now. */
    Function<String, Guard> guards();

    /** Whether wick itself points the model to a real path: output that was cut from a result, or a skill's file. */
    default boolean isOfferedToRead(String path) {
        return false;
    }

    /** Whether a real path is a file that this session created, that nobody else has changed, and that undo can bring back. */
    default boolean isDisposable(String path) {
        return false;
    }

    /** For an absolute path in a task's tree, the same place in its checkout, and the other way round. Any other has none. */
    default Optional<String> twinOf(String path) {
        return Optional.empty();
    }

    /** Whether an absolute path is in the checkout of the session's task, and not in a folder that the user has added. */
    default boolean isInCheckout(String path) {
        return false;
    }

    /** Tells of an absolute path whether it is a well-known file of secrets, or lies in a folder of keys. */
    Predicate<String> secrets();

    /** Whether the file system that holds an absolute path takes upper and lower case for the same. */
    boolean ignoresCase(String path);

    /** The names in a folder; none if it cannot be read. */
    List<String> namesIn(String folder);

    /** Visits what is below a real path, nearest first, and enters each folder for which {@code visitor} is true. */
    void walk(String folder, Predicate<Entry> visitor);

    /** The files below a real path that git tracks, relative to it. */
    List<String> tracked(String folder);

    /** The path that a command means by {@code path} when it runs in {@code folder}. */
    static String within(String folder, String path) {
        if (path.startsWith("/") || path.equals("~") || path.startsWith("~/")) {
            return path;
        }
        return folder.endsWith("/") ? folder + path : folder + "/" + path;
    }

    static String nameOf(String path) {
        int end = path.length();
        while (end > 0 && path.charAt(end - 1) == '/') {
            end--;
        }
        return path.substring(path.lastIndexOf('/', end - 1) + 1, end);
    }
}
