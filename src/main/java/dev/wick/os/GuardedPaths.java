package dev.wick.os;

import dev.wick.base.Json;
import dev.wick.base.Resources;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The paths of {@code guarded.json}, which both the approval rules and the sandbox protect. */
public final class GuardedPaths {
    private static final Json TABLE = Resources.json("guarded.json");

    /** The names that a confined command may not create in the workspace. */
    public static final List<String> RESERVED = TABLE.get("reserved").items(Json::text);

    /** The names that are guarded in any folder, in lower case. */
    public static final List<String> NAMES = Stream.concat(
                    RESERVED.stream(), TABLE.get("names").items(Json::text).stream())
            .toList();

    private GuardedPaths() {}

    /** The files and folders that a shell, a login or a timer runs by itself. */
    public static List<Path> startUp(Environment environment) {
        return TABLE.get("startUp").items(path -> environment.home().resolve(path.text()));
    }
}
