package dev.wick.mcp.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.Json;
import java.util.Base64;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The HTTP headers in which revision 2026-07-28 repeats parts of a request, for proxies to route by. */
final class RequestHeaders {
    private static final String MARK = "x-mcp-header";
    private static final Set<String> MARKABLE_TYPES = Set.of("string", "integer", "boolean");
    private static final Set<String> DATA_KEYWORDS = Set.of("default", "const", "enum", "examples");

    private RequestHeaders() {}

    static Map<String, String> standard(Json message) {
        String method = message.get("method").text();
        Json params = message.get("params");
        return switch (method) {
            case "tools/call", "prompts/get" ->
                Map.of(
                        "Mcp-Method",
                        method,
                        "Mcp-Name",
                        encoded(params.get("name").text()));
            case "resources/read" ->
                Map.of(
                        "Mcp-Method",
                        method,
                        "Mcp-Name",
                        encoded(params.get("uri").text()));
            default -> Map.of("Mcp-Method", method);
        };
    }

    /** Whether a tool's schema marks only what can be sent as a header. One that does not must not be used. */
    static boolean marksAreValid(Json schema) {
        return !schema.get(MARK).isPresent() && isValid(schema, true, new HashSet<>());
    }

    static Map<String, String> marked(Json schema, Json arguments) {
        Map<String, String> headers = new LinkedHashMap<>();
        schema.get("properties").fields().forEach((name, property) -> {
            Json value = arguments.get(name);
            if (property.get(MARK).isText() && value.isPresent()) {
                headers.put("Mcp-Param-" + property.get(MARK).text(), encoded(value.text(value.toString())));
            }
            headers.putAll(marked(property, value));
        });
        return headers;
    }

    /** Whether it can be a header's value as it is. */
    static boolean isPlain(String text) {
        return !text.isEmpty() && text.equals(text.strip()) && text.chars().allMatch(c -> c >= ' ' && c <= '~');
    }

    private static String encoded(String text) {
        boolean looksEncoded = text.startsWith("=?base64?") && text.endsWith("?=");
        return text.isEmpty() || (isPlain(text) && !looksEncoded)
                ? text
                : "=?base64?" + Base64.getEncoder().encodeToString(text.getBytes(UTF_8)) + "?=";
    }

    private static boolean isValid(Json schema, boolean reachedByProperties, Set<String> taken) {
        Json mark = schema.get(MARK);
        if (mark.isPresent()
                && !(reachedByProperties
                        && mark.text().matches("[\\w!#$%&'*+.^`|~-]+")
                        && MARKABLE_TYPES.contains(schema.get("type").text())
                        && taken.add(mark.text().toLowerCase(Locale.ROOT)))) {
            return false;
        }
        return schema.items().stream().allMatch(item -> isValid(item, false, taken))
                && schema.fields().entrySet().stream()
                        .filter(field -> !DATA_KEYWORDS.contains(field.getKey()))
                        .allMatch(field -> field.getKey().equals("properties")
                                ? field.getValue().fields().values().stream()
                                        .allMatch(property -> isValid(property, reachedByProperties, taken))
                                : isValid(field.getValue(), false, taken));
    }
}
