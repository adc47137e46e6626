package dev.wick.testing;

import static java.util.stream.Collectors.joining;

import dev.wick.base.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One scripted model reply, and its stream in each wire format. */
public record Script(String thinking, String text, List<Call> calls) {
    public record Call(String id, String name, String arguments) {}

    private static final AtomicInteger IDS = new AtomicInteger();
    private static final int PIECE = 4;

    public static Script say(String text) {
        return new Script("", text, List.of());
    }

    public static Script call(String name, Object... arguments) {
        return say("").andCall(name, arguments);
    }

    public static Script bash(String command) {
        return call("bash", "command", command);
    }

    public Script thinking(String thought) {
        return new Script(thought, text, calls);
    }

    public Script andCall(String name, Object... arguments) {
        return andRawCall(name, Json.object(arguments).toString());
    }

    public Script andRawCall(String name, String arguments) {
        return new Script(
                thinking,
                text,
                Stream.concat(calls.stream(), Stream.of(new Call("call_" + IDS.incrementAndGet(), name, arguments)))
                        .toList());
    }

    /** The stream for the API at {@code path}. */
    public String stream(String path) {
        return path.endsWith("/messages") ? anthropic() : path.endsWith("/responses") ? responses() : chat();
    }

    public static String events(Json... events) {
        return Stream.of(events).map(event -> "data: " + event + "\n\n").collect(joining());
    }

    public static Json delta(Object... fields) {
        return Json.object("choices", List.of(Json.object("delta", Json.object(fields))));
    }

    public static Json finish(String reason) {
        return Json.object("choices", List.of(Json.object("delta", Json.object(), "finish_reason", reason)));
    }

    private String anthropic() {
        List<Json> events = new ArrayList<>(List.of(
                Json.object(
                        "type",
                        "message_start",
                        "message",
                        Json.object(
                                "usage",
                                Json.object(
                                        "input_tokens",
                                        60,
                                        "cache_read_input_tokens",
                                        30,
                                        "cache_creation_input_tokens",
                                        10,
                                        "output_tokens",
                                        1))),
                Json.object("type", "ping")));
        if (!thinking.isEmpty()) {
            block(events, 0, Json.object("type", "thinking", "thinking", ""), "thinking_delta", "thinking", thinking);
            events.add(Json.object(
                    "type",
                    "content_block_delta",
                    "index",
                    0,
                    "delta",
                    Json.object("type", "signature_delta", "signature", "signed:" + thinking)));
            events.add(Json.object(
                    "type",
                    "content_block_start",
                    "index",
                    1,
                    "content_block",
                    Json.object("type", "redacted_thinking", "data", "sealed")));
        }
        if (!text.isEmpty()) {
            block(events, 2, Json.object("type", "text", "text", ""), "text_delta", "text", text);
        }
        for (int i = 0; i < calls.size(); i++) {
            Call call = calls.get(i);
            block(
                    events,
                    3 + i,
                    Json.object("type", "tool_use", "id", call.id, "name", call.name, "input", Json.object()),
                    "input_json_delta",
                    "partial_json",
                    call.arguments);
        }
        events.add(Json.object(
                "type",
                "message_delta",
                "delta",
                Json.object("stop_reason", calls.isEmpty() ? "end_turn" : "tool_use"),
                "usage",
                Json.object("output_tokens", 20)));
        events.add(Json.object("type", "message_stop"));
        return events.stream()
                .map(event -> "event: " + event.get("type").text() + "\n" + events(event))
                .collect(joining());
    }

    private static void block(
            List<Json> events, int index, Json start, String deltaType, String field, String content) {
        events.add(Json.object("type", "content_block_start", "index", index, "content_block", start));
        pieces(content)
                .forEach(piece -> events.add(Json.object(
                        "type",
                        "content_block_delta",
                        "index",
                        index,
                        "delta",
                        Json.object("type", deltaType, field, piece))));
    }

    /** The fragments of several calls are interleaved. */
    private String chat() {
        List<Json> events = new ArrayList<>();
        pieces(thinking).forEach(piece -> events.add(delta("reasoning_content", piece)));
        pieces(text).forEach(piece -> events.add(delta("content", piece)));
        List<List<String>> arguments =
                calls.stream().map(call -> pieces(call.arguments)).toList();
        for (int round = -1;
                round < arguments.stream().mapToInt(List::size).max().orElse(0);
                round++) {
            for (int i = 0; i < calls.size(); i++) {
                if (round < arguments.get(i).size()) {
                    Json function = round < 0
                            ? Json.object("name", calls.get(i).name)
                            : Json.object("arguments", arguments.get(i).get(round));
                    events.add(delta(
                            "tool_calls",
                            List.of(Json.object(
                                    "index", i, "id", round < 0 ? calls.get(i).id : null, "function", function))));
                }
            }
        }
        events.add(finish(calls.isEmpty() ? "stop" : "tool_calls"));
        events.add(Json.object(
                "choices",
                List.of(),
                "usage",
                Json.object("prompt_tokens", 100, "completion_tokens", 20, "prompt_cache_hit_tokens", 30)));
        return ": keep-alive\n\n" + events(events.toArray(Json[]::new)) + "data: [DONE]\n\n";
    }

    private String responses() {
        List<Json> items = new ArrayList<>();
        if (!thinking.isEmpty()) {
            items.add(Json.object(
                    "type",
                    "reasoning",
                    "id",
                    "rs_1",
                    "summary",
                    List.of(Json.object("type", "summary_text", "text", thinking)),
                    "encrypted_content",
                    "sealed"));
        }
        if (!text.isEmpty()) {
            items.add(Json.object(
                    "type",
                    "message",
                    "id",
                    "msg_1",
                    "phase",
                    "commentary",
                    "content",
                    List.of(Json.object("type", "output_text", "text", text))));
        }
        calls.forEach(call -> items.add(Json.object(
                "type",
                "function_call",
                "id",
                "fc_" + call.id,
                "call_id",
                call.id,
                "name",
                call.name,
                "arguments",
                call.arguments)));
        return events(
                        Json.object("type", "response.reasoning_summary_text.delta", "delta", thinking),
                        Json.object("type", "response.output_text.delta", "delta", text))
                + items.stream()
                        .map(item -> events(Json.object("type", "response.output_item.done", "item", item)))
                        .collect(joining())
                + events(Json.object(
                        "type",
                        "response.completed",
                        "response",
                        Json.object(
                                "id",
                                "resp_1",
                                "usage",
                                Json.object(
                                        "input_tokens",
                                        100,
                                        "output_tokens",
                                        20,
                                        "total_tokens",
                                        120,
                                        "input_tokens_details",
                                        Json.object("cached_tokens", 30)))));
    }

    private static List<String> pieces(String text) {
        return Pattern.compile("(?s).{1," + PIECE + "}")
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .toList();
    }
}
