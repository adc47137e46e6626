package dev.wick.os;

import dev.wick.base.Json;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The process's environment variables, and the folders that follow from them. */
public record Environment(Map<String, String> variables) {
    /** Carries the setting "caFile" to where connections are made. No child gets it, and no shell can set such a name. */
    public static final String CA_FILE = "\"caFile\"";

    /** The launcher replaces LC_ALL for the JVM's sake and keeps the user's value here. */
    private static final String USER_LOCALE = "WICK_LC_ALL";

    /** A variable that is blank counts as unset. */
    public Optional<String> get(String name) {
        return Optional.ofNullable(variables.get(name)).map(String::strip).filter(value -> !value.isEmpty());
    }

    public boolean has(String name) {
        return get(name).isPresent();
    }

    /** $HOME comes first, because Java's {@code user.home} ignores it. */
    public Path home() {
        return Path.of(get("HOME").orElseGet(() -> System.getProperty("user.home")));
    }

    public Path configFolder() {
        return xdg("XDG_CONFIG_HOME", ".config");
    }

    public Path stateFolder() {
        return xdg("XDG_STATE_HOME", ".local/state");
    }

    /** For the trees of tasks. It is not below "wick", which removing an installation deletes. */
    public Path tasksFolder() {
        return xdg("XDG_DATA_HOME", ".local/share").resolveSibling("wick-tasks");
    }

    /** The folders that hold keys. Reading there asks, the sandbox hides them, and no scan for undo copies them. */
    public List<Path> secretFolders() {
        return Stream.concat(
                        Stream.of(configFolder(), stateFolder()),
                        SecretFiles.FOLDERS.stream().map(home()::resolve))
                .toList();
    }

    public Path tempFolder() {
        return Path.of(get("TMPDIR").orElseGet(() -> System.getProperty("java.io.tmpdir")));
    }

    /** Looks a program up in PATH. Relative entries are skipped: a project must not get to supply it. */
    public Optional<Path> program(String name) {
        return Stream.of(get("PATH").orElse("").split(File.pathSeparator, -1))
                .map(folder -> Path.of(folder, name))
                .filter(file -> file.isAbsolute() && Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }

    /** With the variables in a JSON object added or replaced. */
    public Environment with(Json more) {
        Map<String, String> all = new HashMap<>(variables);
        more.fields().forEach((name, value) -> all.put(name, value.text()));
        return new Environment(all);
    }

    public Environment with(String name, String value) {
        Map<String, String> more = new HashMap<>(variables);
        more.put(name, value);
        return new Environment(more);
    }

    public Environment without(Collection<String> names) {
        Map<String, String> rest = new HashMap<>(variables);
        rest.keySet().removeAll(names);
        return new Environment(rest);
    }

    /** The locale that decides the user's character set, or "". */
    public String characterLocale() {
        return overridingLocale()
                .or(() -> get("LC_CTYPE"))
                .or(() -> get("LANG"))
                .orElse("");
    }

    /** The locale that decides the language of messages, or "". */
    public String messageLocale() {
        return overridingLocale()
                .or(() -> get("LC_MESSAGES"))
                .or(() -> get("LANG"))
                .orElse("");
    }

    /** The user's own LC_ALL. */
    public Optional<String> overridingLocale() {
        return get(variables.containsKey(USER_LOCALE) ? USER_LOCALE : "LC_ALL");
    }

    /** A builder for a child that has these variables, with the user's own locale. */
    public ProcessBuilder child(List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command);
        Map<String, String> inherited = builder.environment();
        inherited.clear();
        inherited.putAll(variables);
        inherited.remove(CA_FILE);
        if (inherited.remove(USER_LOCALE) != null) {
            inherited.remove("LC_ALL");
            get(USER_LOCALE).ifPresent(locale -> inherited.put("LC_ALL", locale));
        }
        return builder;
    }

    /** Shortens a path below the home folder to start with "~". */
    public String abbreviate(Path path) {
        return path.startsWith(home()) && home().getNameCount() > 0
                ? Path.of("~").resolve(home().relativize(path)).toString()
                : path.toString();
    }

    private Path xdg(String variable, String belowHome) {
        return get(variable)
                .map(Path::of)
                .filter(Path::isAbsolute)
                .orElseGet(() -> home().resolve(belowHome))
                .resolve("wick");
    }

    /** Hides the values, which include keys. */
    @Override
    public String toString() {
        return "Environment" + variables.keySet();
    }
}
