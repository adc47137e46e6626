package dev.wick.mcp;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.mcp.transport.Caller;
import dev.wick.mcp.transport.McpException;
import dev.wick.protocol.Attachment;
import dev.wick.protocol.Event;
import dev.wick.protocol.PromptCommand;
import dev.wick.tool.Output;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A server's prompt, as the slash command {@code name}. */
record ServerPrompt(String name, Server server, Json listed) {
    private static final Pattern WORD = Pattern.compile("(?:([\\w.-]+)=)?(?:\"([^\"]*)\"|([^\\s\u3000]+))");

    PromptCommand command() {
        return new PromptCommand(
                name,
                "",
                Phrase.plain((usage() + " " + listed.get("description").text()).strip()));
    }

    Event.UserSaid fetch(String typed, Cancellation cancellation) throws McpException {
        Json arguments = arguments(typed);
        for (Json argument : listed.get("arguments").items()) {
            if (argument.get("required").asBoolean(false)
                    && !arguments.get(argument.get("name").text()).isPresent()) {
                throw new McpException(phrase("An argument is missing. Write: /{0} {1}", name, usage()));
            }
        }
        try {
            Output filled = Content.ofPrompt(server.client()
                    .request(
                            "prompts/get",
                            Json.object("name", listed.get("name"), "arguments", arguments),
                            Map.of(),
                            Caller.quiet(cancellation)));
            String extra = listed.get("arguments").items().isEmpty() ? "\n\n" + typed : "";
            return new Event.UserSaid(
                    (filled.text() + extra).strip(),
                    filled.images().isEmpty() ? List.of() : List.of(new Attachment(name, "", filled.images())));
        } catch (McpException e) {
            throw new McpException(McpException.ofServer(server.name(), e.explanation()));
        }
    }

    /** Words fill the arguments in order, or by name as in city=Kyoto. The last argument takes all that is left. */
    private Json arguments(String typed) {
        List<String> open = new ArrayList<>(
                listed.get("arguments").items(argument -> argument.get("name").text()));
        Deque<String> unnamed = new ArrayDeque<>();
        Json values = Json.object();
        for (Matcher word = WORD.matcher(typed); word.find(); ) {
            String value = word.group(2) != null ? word.group(2) : word.group(3);
            if (open.remove(word.group(1))) {
                values = values.with(word.group(1), value);
            } else {
                unnamed.add(word.group(1) == null ? value : word.group());
            }
        }
        for (int i = 0; i < open.size() && !unnamed.isEmpty(); i++) {
            values = values.with(open.get(i), i == open.size() - 1 ? String.join(" ", unnamed) : unnamed.remove());
        }
        return values;
    }

    private String usage() {
        return listed.get("arguments").items().stream()
                .map(argument -> argument.get("required").asBoolean(false)
                        ? argument.get("name").text()
                        : "[" + argument.get("name").text() + "]")
                .collect(Collectors.joining(" "));
    }
}
