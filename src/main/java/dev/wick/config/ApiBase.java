package dev.wick.config;

import static dev.wick.base.Phrase.phrase;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A server's address, in any of the ways that people write it. {@code path} has no final slash. */
public record ApiBase(String origin, String path) {
    private static final Pattern ADDRESS =
            Pattern.compile("(?i)(?:(https?)://)?([\\w.-]+|\\[[0-9a-f:.]+\\])(:\\d{1,5})?(/[^\\s?#]*)?");
    private static final List<String> ENDPOINTS = List.of("/chat/completions", "/messages", "/responses");

    public static ApiBase parse(String text) throws ConfigException {
        Matcher address = ADDRESS.matcher(text.strip());
        if (!address.matches()
                || (address.group(3) != null
                        && Integer.parseInt(address.group(3).substring(1)) > 65_535)) {
            // The text is not repeated, because it may hold a password.
            throw new ConfigException(
                    phrase(
                            "The API address is not valid. Write it like http://localhost:8080/v1, with no password or query."));
        }
        String port = Objects.requireNonNullElse(address.group(3), "");
        boolean plain = address.group(2).equals("localhost") || !(port.isEmpty() || port.equals(":443"));
        String scheme = Objects.requireNonNullElse(address.group(1), plain ? "http" : "https")
                .toLowerCase(Locale.ROOT);
        String path = Objects.requireNonNullElse(address.group(4), "").replaceFirst("/+$", "");
        for (String endpoint : ENDPOINTS) {
            path = path.endsWith(endpoint) ? path.substring(0, path.length() - endpoint.length()) : path;
        }
        return new ApiBase(scheme + "://" + address.group(2) + port, path);
    }

    /** Anthropic's base URLs leave out /v1 even after a path; OpenAI's include it unless they are a bare host. */
    String under(Backend.Protocol protocol) {
        boolean addVersion = protocol == Backend.Protocol.ANTHROPIC ? !path.endsWith("/v1") : path.isEmpty();
        return origin + path + (addVersion ? "/v1" : "");
    }

    /** Whether another address, which may be "" or invalid, is on the same server. */
    boolean isAt(String other) {
        try {
            return parse(other).origin.equalsIgnoreCase(origin);
        } catch (ConfigException noAddress) {
            return false;
        }
    }
}
