package dev.wick.agent;

import dev.wick.base.Json;
import dev.wick.protocol.Message;
import dev.wick.protocol.Part;

/** Counts how many times in a row a model has made one call and had the same result. */
final class Repeats {
    private String name = "";
    private Json arguments = Json.ABSENT;
    private String result = "";
    private int count;

    void record(Part.Call call, Message.ToolResult outcome) {
        boolean same = call.name().equals(name)
                && call.replayableArguments().equals(arguments)
                && outcome.text().equals(result);
        count = same ? count + 1 : 1;
        name = call.name();
        arguments = call.replayableArguments();
        result = outcome.text();
    }

    int count() {
        return count;
    }

    String call() {
        return name + " " + arguments;
    }

    void reset() {
        count = 0;
    }
}
