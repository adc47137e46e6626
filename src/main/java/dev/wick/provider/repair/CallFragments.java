package dev.wick.provider.repair;

import dev.wick.base.Json;
import dev.wick.protocol.Part;
import dev.wick.provider.Reply;
import dev.wick.provider.ReplySize;
import dev.wick.provider.StreamListener;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Joins the fragments of streamed tool calls. Servers omit, repeat or change {@code index} and {@code id}, and send
 * chunks twice, so the state of the arguments is weighed too. A call that the model made once comes out once.
 */
public final class CallFragments {
    private static final long NO_INDEX = -1;

    private static final class Pending {
        final long index;
        final StringBuilder text = new StringBuilder();
        /** Where in the text each piece starts. */
        final BitSet starts = new BitSet();

        final JsonNesting nesting = new JsonNesting();
        String id = "";
        String name = "";
        Json extra = Json.ABSENT;

        Pending(long index) {
            this.index = index;
        }

        void add(String piece) {
            starts.set(text.length());
            text.append(piece);
            for (int i = 0; i < piece.length(); i++) {
                nesting.accept(piece.charAt(i));
            }
        }

        String arguments() {
            return text.toString().isBlank() ? "{}" : Pieces.join(text.toString(), starts);
        }
    }

    private final StreamListener listener;
    private final ReplySize size;
    private final List<Pending> calls = new ArrayList<>();
    /** Vendor data that came in a delta of its own, ahead of any call. */
    private Json earlyExtra = Json.ABSENT;

    public CallFragments(StreamListener listener, ReplySize size) {
        this.size = size;
        this.listener = listener;
    }

    public void accept(Json fragment) {
        if (isOverLimit()) {
            return; // the reply will be refused, and each further call would cost more than the last
        }
        String id = fragment.get("id").text();
        String name = fragment.get("function").get("name").text();
        Json arguments = fragment.get("function").get("arguments");
        String piece = arguments.isObject() ? arguments.toString() : arguments.text();
        long index = fragment.get("index").asLong(NO_INDEX);
        Pending call = continued(index, id, name, piece);
        if (call == null) {
            call = new Pending(index);
            calls.add(call);
        }
        call.id = call.id.isEmpty() ? size.count(id) : call.id;
        if (call.name.isEmpty() && !name.isEmpty()) {
            call.name = size.count(name);
            listener.callStarted(name);
        }
        call.add(size.count(piece));
        Json extra = fragment.get("extra_content");
        if (extra.isPresent() && !extra.equals(call.extra)) {
            call.extra = size.count(extra);
        }
    }

    /** Takes Gemini's thought signature when it comes outside a fragment. */
    public void acceptExtra(Json extra) {
        if (calls.isEmpty()) {
            earlyExtra = extra.or(earlyExtra);
        } else {
            Pending latest = calls.get(calls.size() - 1);
            if (extra.isPresent() && !latest.extra.isPresent()) {
                latest.extra = size.count(extra);
            }
        }
    }

    public List<Part.Call> finish() {
        if (!calls.isEmpty()) {
            calls.get(0).extra = calls.get(0).extra.or(earlyExtra);
        }
        List<Part.Call> finished = new ArrayList<>();
        List<Long> indexes = new ArrayList<>();
        for (Pending pending : calls) {
            Part.Call call = new Part.Call(
                    pending.id,
                    pending.name,
                    pending.arguments(),
                    pending.extra.isPresent() ? Json.object("extra_content", pending.extra) : Json.ABSENT);
            boolean isStray = pending.name.isEmpty() && pending.nesting.isBlank();
            if (isOverLimit() || !(isStray || cameBefore(call, pending.index, finished, indexes))) {
                finished.add(call);
                indexes.add(pending.index);
            }
        }
        return finished;
    }

    /** Whether the latest call has a name and no arguments yet. */
    public boolean awaitsArguments() {
        return !calls.isEmpty() && calls.get(calls.size() - 1).nesting.isBlank();
    }

    private boolean isOverLimit() {
        return calls.size() > Reply.MAX_CALLS;
    }

    /** Whether an equal call has the same id, or came just before at the same index. */
    private static boolean cameBefore(Part.Call call, long index, List<Part.Call> earlier, List<Long> indexes) {
        for (int i = 0; i < earlier.size(); i++) {
            Part.Call other = earlier.get(i);
            boolean sameId = !call.id().isEmpty() && call.id().equals(other.id());
            boolean samePlace = indexes.get(i) == index && (index > 0 || i == earlier.size() - 1);
            if ((sameId || samePlace)
                    && call.name().equals(other.name())
                    && Pieces.areSame(call.arguments(), other.arguments())) {
                return true;
            }
        }
        return false;
    }

    /** The call that a fragment belongs to, or null if it starts one. */
    private @Nullable Pending continued(long index, String id, String name, String piece) {
        Pending sameId = latest(call -> (index == NO_INDEX || index == call.index)
                && (id.isEmpty() || call.id.isEmpty() || id.equals(call.id)));
        boolean opens = piece.stripLeading().startsWith("{");
        if (sameId != null) {
            boolean isOtherTool = !name.isEmpty() && !sameId.name.isEmpty() && !name.equals(sameId.name);
            boolean startsAfresh = sameId.nesting.isWhole()
                    && (isOtherTool || (opens && !name.isEmpty() && !"{}".contentEquals(sameId.text)));
            return startsAfresh ? null : sameId;
        }
        // The id is new, or the index is. Some servers make up one or the other for each fragment.
        Pending samePlace = latest(call -> index == NO_INDEX || index == call.index);
        if (samePlace == null) {
            return latest(call -> name.isEmpty()
                    && (id.isEmpty() ? !opens && !call.nesting.isWhole() && !piece.isEmpty() : id.equals(call.id)));
        }
        if (name.isEmpty()) {
            return samePlace;
        }
        boolean goesOn = name.equals(samePlace.name)
                && !samePlace.nesting.isWhole()
                && !piece.isEmpty()
                && (!opens || (index != NO_INDEX && samePlace.nesting.takesBrace()));
        return goesOn ? samePlace : null;
    }

    private @Nullable Pending latest(Predicate<Pending> fits) {
        for (int i = calls.size() - 1; i >= 0; i--) {
            if (fits.test(calls.get(i))) {
                return calls.get(i);
            }
        }
        return null;
    }
}
