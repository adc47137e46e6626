package dev.wick.live;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.Json;
import dev.wick.os.file.SafeFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;

/**
 * What the user left behind in a session that then ended. It lies beside the log until the next screen takes it.
 *
 * @param seen the number of the last event from before they went away, or {@link #ALL_SEEN}
 */
public record SavedDraft(String draft, long seen) {
    static final long ALL_SEEN = Long.MAX_VALUE;
    static final SavedDraft NONE = new SavedDraft("", ALL_SEEN);
    /** Stands for the id of a session that has no log, whose draft goes to the folder's next screen. */
    static final String UNSAVED = "new";

    private static final int VERSION = 1;
    private static final String SUFFIX = ".parting.json";

    /** The ids of the sessions, in the folders of all workspaces, that ended after {@code time} with their user away. */
    public static Set<String> unseenBelow(Path root, long time) {
        Set<String> ids = new HashSet<>();
        for (File folder : Objects.requireNonNullElse(root.toFile().listFiles(), new File[0])) {
            File[] files = folder.listFiles((parent, name) -> name.endsWith(SUFFIX));
            for (File file : Objects.requireNonNullElse(files, new File[0])) {
                try {
                    if (file.lastModified() > time
                            && Json.parseOrAbsent(Files.readString(file.toPath()))
                                    .get("seen")
                                    .isPresent()) {
                        ids.add(file.getName().substring(0, file.getName().length() - SUFFIX.length()));
                    }
                } catch (IOException takenMeanwhile) {
                    // A screen has just resumed it.
                }
            }
        }
        return ids;
    }

    static SavedDraft take(Path folder, String id) {
        Path file = fileOf(folder, id);
        try {
            if (!Files.exists(file)) {
                return id.equals(UNSAVED) ? NONE : take(folder, UNSAVED);
            }
            Json stored = Json.parseOrAbsent(new String(Files.readAllBytes(file), UTF_8));
            if (stored.get("version").asLong(VERSION) > VERSION) {
                return NONE;
            }
            Files.delete(file);
            return new SavedDraft(stored.get("draft").text(), stored.get("seen").asLong(ALL_SEEN));
        } catch (IOException unreadable) {
            return NONE;
        }
    }

    void leave(Path folder, String id) {
        try {
            if (!equals(NONE)) {
                SafeFiles.writePrivate(
                        fileOf(folder, id),
                        Json.object(
                                        "format",
                                        "wick-parting",
                                        "version",
                                        VERSION,
                                        "draft",
                                        draft,
                                        "seen",
                                        seen == ALL_SEEN ? null : seen)
                                + "\n");
            }
        } catch (IOException e) {
            // Nobody is there to tell, and the input history has the draft too.
        }
    }

    private static Path fileOf(Path folder, String id) {
        return folder.resolve(id + SUFFIX);
    }
}
