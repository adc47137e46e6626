package dev.wick.os;

import static java.util.stream.Collectors.joining;

import dev.wick.base.Json;
import dev.wick.base.Resources;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The well-known files of secrets, from {@code secrets.json}. */
public final class SecretFiles {
    private static final Json TABLE = Resources.json("secrets.json");
    private static final List<String> NAMES = TABLE.get("files").items(Json::text);
    private static final List<String> EXCEPTIONS = TABLE.get("exceptFiles").items(Json::text);

    /** One test for all the names, since a search asks about every file. */
    private static final Pattern NAME = Pattern.compile("(?is)" + regex(NAMES));

    private static final Pattern EXCEPTION = Pattern.compile("(?is)" + regex(EXCEPTIONS));

    /** Below the home folder. */
    static final List<String> FOLDERS = TABLE.get("folders").items(Json::text);

    public static final List<String> HOME_FILES = TABLE.get("homeFiles").items(Json::text);

    private SecretFiles() {}

    /** For a file. A folder of such a name, like a virtual environment called .env, is no secret. */
    public static boolean isNamedAsOne(String fileName) {
        return NAME.matcher(fileName).matches() && !EXCEPTION.matcher(fileName).matches();
    }

    /** Lines for git's attributes that mark these files as binary, and as secret for where a repository overrides that. */
    public static String gitAttributes() {
        return Stream.of(
                        NAMES.stream().map(name -> name + " -diff wick-secret"),
                        EXCEPTIONS.stream().map(name -> name + " !diff !wick-secret"),
                        FOLDERS.stream().map(folder -> "**/" + folder + "/** -diff wick-secret"),
                        HOME_FILES.stream().map(file -> "**/" + file + " -diff wick-secret"))
                .flatMap(lines -> lines)
                .collect(joining("\n"));
    }

    private static String regex(List<String> globs) {
        return String.join("|", globs).replace(".", "\\.").replace("*", ".*");
    }
}
