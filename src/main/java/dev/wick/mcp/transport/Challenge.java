package dev.wick.mcp.transport;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a server that turns a request down says about signing in. What it does not say is "". */
public record Challenge(String metadataUrl, String scope, String error) {
    public static final Challenge NONE = new Challenge("", "", "");

    /** A scheme's name, or a parameter with its value. */
    private static final Pattern PART =
            Pattern.compile("([\\w-]++)(?:\\s*+=\\s*+(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"|([^\\s,]*+)))?");

    /** Takes the values of WWW-Authenticate, which may name other schemes besides Bearer. */
    static Challenge parse(List<String> headers) {
        Map<String, String> values = new HashMap<>();
        boolean inBearer = false;
        Matcher part = PART.matcher(String.join(", ", headers));
        while (part.find()) {
            String name = part.group(1).toLowerCase(Locale.ROOT);
            String value = part.group(2) == null ? part.group(3) : part.group(2).replaceAll("\\\\(.)", "$1");
            if (value == null) {
                inBearer = name.equals("bearer");
            } else if (inBearer) {
                values.put(name, value);
            }
        }
        return new Challenge(
                values.getOrDefault("resource_metadata", ""),
                values.getOrDefault("scope", ""),
                values.getOrDefault("error", ""));
    }

    /** Joins lists of scopes, each with spaces between its words. */
    public static String union(String... scopes) {
        return Stream.of(String.join(" ", scopes).split("\\s+", -1))
                .filter(scope -> !scope.isEmpty())
                .distinct()
                .collect(Collectors.joining(" "));
    }
}
