package dev.wick.testing;

import dev.wick.base.Json;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The rules that model APIs hold a history to. */
public final class Legality {
    private Legality() {}

    /** What is wrong with a request in any of the three formats, or "". */
    public static String faultIn(Json request) {
        List<String> steps = new ArrayList<>();
        request.get("input")
                .items()
                .forEach(item -> steps.add(
                        switch (item.get("type").text()) {
                            case "function_call" ->
                                "call " + item.get("call_id").text();
                            case "function_call_output" ->
                                "result " + item.get("call_id").text();
                            default -> item.get("role").text("assistant");
                        }));
        for (Json message : request.get("messages").items()) {
            String role = message.get("role").text();
            if (message.get("content").isArray() && !role.equals("system") && !role.equals("tool")) {
                steps.add(message.get("content").items().isEmpty() ? "blank" : "");
                message.get("content").items().forEach(block -> steps.add(describe(role, block)));
            } else if (!role.equals("system")) {
                steps.add(
                        role.equals("tool")
                                ? "result " + message.get("tool_call_id").text()
                                : role);
                message.get("tool_calls")
                        .items()
                        .forEach(call -> steps.add(
                                Json.parseOrAbsent(call.get("function")
                                                        .get("arguments")
                                                        .text())
                                                .isObject()
                                        ? "call " + call.get("id").text()
                                        : "malformed"));
            }
        }
        steps.removeIf(String::isEmpty);
        return faultIn(steps);
    }

    private static String describe(String role, Json block) {
        return switch (block.get("type").text()) {
            case "tool_use" ->
                block.get("input").isObject() && block.get("id").text().matches("[\\w-]+")
                        ? "call " + block.get("id").text()
                        : "malformed";
            case "tool_result" -> "result " + block.get("tool_use_id").text();
            case "thinking" ->
                block.get("signature")
                                .text()
                                .equals("signed:" + block.get("thinking").text())
                        ? role
                        : "unsigned";
            case "text" -> block.get("text").text().isBlank() ? "blank" : role;
            default -> role;
        };
    }

    private static String faultIn(List<String> steps) {
        Set<String> seen = new HashSet<>();
        Set<String> open = new HashSet<>();
        boolean answering = false;
        for (String step : steps) {
            String id = step.substring(step.indexOf(' ') + 1);
            boolean legal = step.startsWith("call ")
                    ? !answering && seen.add(id) && open.add(id)
                    : step.startsWith("result ")
                            ? open.remove(id)
                            : step.equals("assistant") ? !answering : step.equals("user") && open.isEmpty();
            if (!legal) {
                return "\"" + step + "\" is out of place in " + steps;
            }
            answering = step.startsWith("result ") && !open.isEmpty();
        }
        boolean framed = !steps.isEmpty()
                && steps.get(0).equals("user")
                && !steps.get(steps.size() - 1).equals("assistant");
        return framed && open.isEmpty() ? "" : "wrong start or end in " + steps;
    }
}
