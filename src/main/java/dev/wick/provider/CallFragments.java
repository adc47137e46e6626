package dev.wick.provider;

import dev.wick.base.Json;
import dev.wick.protocol.Part;
import java.util.ArrayList;
import java.util.List;

/** Joins the fragments of streamed tool calls. Servers omit or repeat {@code index} and {@code id}, so both are weighed. */
final class CallFragments {
    private static final long NO_INDEX = -1;

    private static final class Pending {
        final long index;
        final StringBuilder arguments = new StringBuilder();
        String id = "";
        String name = "";
        Json extra = Json.ABSENT;

        Pending(long index) {
            this.index = index;
        }
    }

    private final StreamListener listener;
    private final ReplySize size;
    private final List<Pending> calls = new ArrayList<>();
    /** Vendor data that came in a delta of its own, ahead of any call. */
    private Json earlyExtra = Json.ABSENT;

    CallFragments(StreamListener listener, ReplySize size) {
        this.size = size;
        this.listener = listener;
    }

    void accept(Json fragment) {
        if (calls.size() > Reply.MAX_CALLS) {
            return; // the reply will be refused, and each further call would cost more than the last
        }
        String id = fragment.get("id").text();
        String name = fragment.get("function").get("name").text();
        Json arguments = fragment.get("function").get("arguments");
        String piece = arguments.isObject() ? arguments.toString() : arguments.text();
        Pending call = callFor(fragment.get("index").asLong(NO_INDEX), id, !name.isEmpty() && piece.startsWith("{"));
        call.id = call.id.isEmpty() ? size.count(id) : call.id;
        if (call.name.isEmpty() && !name.isEmpty()) {
            call.name = size.count(name);
            listener.callStarted(name);
        }
        call.arguments.append(size.count(piece));
        Json extra = fragment.get("extra_content");
        if (extra.isPresent() && !extra.equals(call.extra)) {
            call.extra = size.count(extra);
        }
    }

    /** Takes Gemini's thought signature when it comes outside a fragment. */
    void acceptExtra(Json extra) {
        if (calls.isEmpty()) {
            earlyExtra = extra.or(earlyExtra);
        } else {
            Pending latest = calls.get(calls.size() - 1);
            if (extra.isPresent() && !latest.extra.isPresent()) {
                latest.extra = size.count(extra);
            }
        }
    }

    List<Part.Call> finish() {
        if (!calls.isEmpty()) {
            calls.get(0).extra = calls.get(0).extra.or(earlyExtra);
        }
        return calls.stream()
                .map(call -> new Part.Call(
                        call.id,
                        call.name,
                        call.arguments.toString().isBlank() ? "{}" : call.arguments.toString(),
                        call.extra.isPresent() ? Json.object("extra_content", call.extra) : Json.ABSENT))
                .toList();
    }

    /** The latest call that neither index nor id contradicts, unless that one is whole and this fragment starts afresh. */
    private Pending callFor(long index, String id, boolean startsAfresh) {
        for (int i = calls.size() - 1; i >= 0; i--) {
            Pending call = calls.get(i);
            if ((index == NO_INDEX || index == call.index)
                    && (id.isEmpty() || call.id.isEmpty() || id.equals(call.id))) {
                if (startsAfresh
                        && Json.parseOrAbsent(call.arguments.toString()).isObject()) {
                    break;
                }
                return call;
            }
        }
        Pending call = new Pending(index);
        calls.add(call);
        return call;
    }
}
