package dev.wick.base;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Text files that ship in the jar. A missing or broken one is a fault of the build. */
public final class Resources {
    private static final Map<String, Json> TABLES = new ConcurrentHashMap<>();

    private Resources() {}

    /** Reads {@code name}, a path below {@code dev/wick}. */
    public static String text(String name) {
        try (InputStream in = Resources.class.getResourceAsStream("/dev/wick/" + name)) {
            return new String(requireNonNull(in, name).readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Not for the JSON tables, which the shipped jar holds in this class instead of in files. */
    static boolean exists(String name) {
        return Resources.class.getResource("/dev/wick/" + name) != null;
    }

    /** Each table is parsed once. */
    public static Json json(String name) {
        return TABLES.computeIfAbsent(name, Resources::parse);
    }

    private static Json parse(String name) {
        try {
            return Json.parseRelaxed(text(name));
        } catch (JsonException e) {
            throw new IllegalStateException(name + ":" + e.line(), e);
        }
    }
}
