package dev.wick.mcp.transport;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Json;
import dev.wick.os.Environment;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;

/** How to reach a server, read from an entry of {@code mcpServers} in the spellings that other clients use. */
public sealed interface ServerEntry {
    /** {@code unset} names the variables that the program does not inherit. */
    record Local(List<String> argv, Map<String, String> variables, List<String> unset, String folder)
            implements ServerEntry {}

    record Remote(HttpUrl url, Map<String, String> headers, boolean oldSse) implements ServerEntry {
        public boolean hasOwnToken() {
            return headers.keySet().stream().anyMatch("Authorization"::equalsIgnoreCase);
        }
    }

    static ServerEntry parse(Json entry, Environment environment) throws McpException {
        String url = entry.get("url")
                .or(entry.get("httpUrl"))
                .or(entry.get("serverUrl"))
                .text();
        Json command = entry.get("command");
        if (!url.isBlank()) {
            HttpUrl parsed = HttpUrl.parse(expand(Json.of(url.strip()), environment));
            if (parsed == null) {
                throw new McpException(phrase("Its \"url\" is not an http or https address. Fix it."));
            }
            return new Remote(
                    parsed,
                    expandFields(entry.get("headers"), environment),
                    entry.get("type").or(entry.get("transport")).text().equalsIgnoreCase("sse"));
        }
        if (command.text().isBlank() && command.items().isEmpty()) {
            throw new McpException(phrase("Its entry has neither a \"command\" nor a \"url\". Add one."));
        }
        if (entry.get("args").isPresent() && !entry.get("args").isArray()) {
            throw new McpException(phrase("Its \"args\" is not a list. Write it like [\"--port\", \"80\"]."));
        }
        List<Json> words = new ArrayList<>(command.isArray() ? command.items() : List.of(command));
        words.addAll(entry.get("args").items());
        List<String> argv = new ArrayList<>();
        for (Json word : words) {
            argv.add(expand(word, environment));
        }
        Json variables = entry.get("env").or(entry.get("environment"));
        return new Local(
                argv,
                expandFields(variables, environment),
                variables.fields().keySet().stream()
                        .filter(name -> !variables.get(name).isPresent())
                        .toList(),
                expand(entry.get("cwd").or(Json.of("")), environment));
    }

    static boolean isDisabled(Json entry) {
        return entry.get("disabled").asBoolean(false) || !entry.get("enabled").asBoolean(true);
    }

    /** Leaves out the fields that are null. */
    static Map<String, String> expandFields(Json object, Environment environment) throws McpException {
        Map<String, String> expanded = new LinkedHashMap<>();
        for (Map.Entry<String, Json> field : object.fields().entrySet()) {
            if (field.getValue().isPresent()) {
                expanded.put(field.getKey(), expand(field.getValue(), environment));
            }
        }
        return expanded;
    }

    /** Takes ${VAR}, ${VAR:-default} and ${env:VAR}. */
    private static String expand(Json value, Environment environment) throws McpException {
        Matcher reference =
                Pattern.compile("\\$\\{(?:env:)?(\\w+)(?::-([^}]*))?}").matcher(value.text(value.toString()));
        StringBuilder text = new StringBuilder();
        while (reference.find()) {
            String name = reference.group(1);
            String found = environment
                    .get(name)
                    .or(() -> Optional.ofNullable(reference.group(2)))
                    .or(() -> Optional.ofNullable(environment.variables().get(name)))
                    .orElseThrow(() -> new McpException(phrase(
                            "Its entry uses {0}, which is not set. Set it, or write {1}.",
                            "${" + name + "}", "${" + name + ":-default}")));
            reference.appendReplacement(text, Matcher.quoteReplacement(found));
        }
        return reference.appendTail(text).toString();
    }
}
