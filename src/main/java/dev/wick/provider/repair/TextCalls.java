package dev.wick.provider.repair;

import dev.wick.base.Json;
import dev.wick.base.Resources;
import dev.wick.protocol.Message;
import dev.wick.protocol.Part;
import dev.wick.protocol.Stop;
import dev.wick.provider.Prompt;
import dev.wick.provider.Reply;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Recovers the tool calls that a server passed on as text. A call counts only if the reply has no real one, its tool
 * is offered, it is complete, and it is not quoted. If one call of a reply cannot be read, none is recovered.
 */
public final class TextCalls {
    /** Reading a broken call may take a pass over the whole text. */
    private static final int MAX_BROKEN = 20;

    private static final int LEAD_IN_CHARS = 200;

    /** Loaded only for a reply that may hold markup. */
    private static final class Markup {
        static final Json DATA = Resources.json("call-markup.json");
        static final List<CallMarkup> FAMILIES = DATA.get("families").fields().values().stream()
                .map(family -> CallMarkup.of(family, Markup::compile))
                .toList();
        static final Pattern WRAPPER = compile(anyOf("before") + "|" + anyOf("after"));
        static final Pattern REST_OF_LINE = compile("(?:\\s*+(?:" + anyOf("after") + ")){0,9}+[ \\t]*+(?<next>.?)");
        static final Pattern WRAPPERS_AT_END = compile("(?:(?:" + anyOf("before") + ")\\s*+)++\\z");
        static final Pattern REMAINS =
                compile("(?m:^)(?:" + anyOf("remains") + ")|(?:" + anyOf("remains") + ")\\s*+\\z");
        static final Pattern EXAMPLE = compile(DATA.get("example").text());

        private static String anyOf(String list) {
            return String.join("|", DATA.get(list).items(Json::text));
        }

        private static Pattern compile(String expression) {
            String full = expression;
            for (Map.Entry<String, Json> word : DATA.get("short").fields().entrySet()) {
                full = full.replace(word.getKey(), word.getValue().text());
            }
            return Pattern.compile(full);
        }
    }

    private final String text;
    private final Prompt prompt;
    private final Map<String, Json> schemas = new HashMap<>();
    private final Quotation quotation;
    /** The next opening of each family that has one. */
    private final Map<CallMarkup, Matcher> openings = new LinkedHashMap<>();

    private final List<Part> calls = new ArrayList<>();
    /** What stands before each call, and at last what follows them. */
    private final List<String> prose = new ArrayList<>();

    private int proseStart;
    /** The texts of the prompt that hold markup, once they are needed. */
    private @Nullable List<String> shown;
    /** Whether the latest call was an example. One that follows it at once is another. */
    private boolean isExample;

    private int examples;
    private int readUpTo;
    private int broken;

    private boolean isUnreadable;

    private TextCalls(String text, Prompt prompt) {
        this.text = text;
        this.prompt = prompt;
        this.quotation = new Quotation(text);
        prompt.tools().forEach(tool -> schemas.put(tool.name(), tool.parameters()));
    }

    /** Returns {@code reply} with its calls recovered, or marked as unreadable, or as it is. */
    public static Reply recover(Reply reply, Prompt prompt) {
        Message.Assistant message = new Message.Assistant("", reply.parts());
        // Thinking that an answer follows has only weighed a call.
        boolean inThinking = message.text().isBlank();
        String text = inThinking ? message.thinking() : message.text();
        if (reply.stop() != Stop.COMPLETE
                || prompt.tools().isEmpty()
                || !message.calls().isEmpty()
                || !(text.contains("<") || text.contains("["))) {
            return reply;
        }
        TextCalls found = new TextCalls(text, prompt);
        found.scan();
        if (found.isUnreadable || (inThinking && !found.endsWithItsCalls())) {
            return reply.with(reply.parts(), Reply.Flaw.CALL_UNREADABLE);
        }
        return found.calls.isEmpty() ? reply : reply.with(found.partsInPlaceOf(message, inThinking), Reply.Flaw.NONE);
    }

    private void scan() {
        for (CallMarkup family : Markup.FAMILIES) {
            Matcher opening = family.open().matcher(text);
            if (opening.find()) {
                openings.put(family, opening);
            }
        }
        while (!openings.isEmpty() && !isUnreadable) {
            Map.Entry<CallMarkup, Matcher> next = Collections.min(
                    openings.entrySet(),
                    Comparator.comparingInt(entry -> entry.getValue().start()));
            readUpTo = take(next.getKey(), next.getValue());
            openings.values().removeIf(opening -> opening.start() < readUpTo && !opening.find(readUpTo));
        }
        prose.add(withoutWrappers(text.substring(proseStart)));
        if (!calls.isEmpty()) {
            isUnreadable |= prose.stream().anyMatch(TextCalls::hasRemains);
        } else if (examples == 0) {
            isUnreadable |= hasRemains(text);
        } else {
            isUnreadable |= mayHaveMeantExample();
        }
    }

    /** A reply that stops at an example, or is one block of code and nothing else, may be waiting for its result. */
    private boolean mayHaveMeantExample() {
        String whole = text.strip();
        return withoutWrappers(text.substring(readUpTo)).isBlank()
                || (whole.startsWith("```") && whole.indexOf("\n```") == whole.length() - "\n```".length());
    }

    /** Deals with one opening, and returns where to look for the next. */
    private int take(CallMarkup family, Matcher opening) {
        int start = opening.start();
        int leadStart = Math.max(readUpTo, start - LEAD_IN_CHARS);
        Matcher wrappers = Markup.WRAPPERS_AT_END.matcher(text).region(leadStart, start);
        int markupStart = wrappers.find() ? wrappers.start() : start;
        boolean isQuoted = quotation.covers(markupStart) || quotation.covers(start);
        String before = withoutWrappers(text.substring(leadStart, markupStart));
        boolean startsLine = before.isBlank()
                || before.substring(before.stripTrailing().length()).contains("\n");
        CallMarkup.Written call = family.read(text, opening, schemas).orElse(null);
        if (call == null) {
            boolean isMeant = !isQuoted
                    && (startsLine
                            || family.nameIn(opening).isEmpty()
                            || (schemas.containsKey(family.nameIn(opening)) && !isFollowedByWords(opening.end())));
            isUnreadable = isMeant || ++broken > MAX_BROKEN;
            isExample = !isMeant;
            return opening.end();
        }

        String leadIn = before.strip().substring(before.strip().lastIndexOf('\n') + 1);
        boolean isInSentence = isFollowedByWords(call.end());
        isExample = isQuoted
                || (isInSentence && !startsLine)
                || Markup.EXAMPLE.matcher(leadIn).find()
                || (isExample && before.isBlank())
                || wasShown(text.substring(start, call.end()));
        if (isExample) {
            isUnreadable = ++examples > Reply.MAX_CALLS;
        } else if (isInSentence || !schemas.containsKey(call.name()) || calls.size() > Reply.MAX_CALLS) {
            isUnreadable = true;
        } else {
            prose.add(withoutWrappers(text.substring(proseStart, start)));
            calls.add(new Part.Call(call.id(), call.name(), call.arguments().toString(), Json.ABSENT));
            proseStart = call.end();
        }
        if (!isQuoted) {
            quotation.skipTo(call.end());
        }
        return call.end();
    }

    /** Whether the line goes on with something other than markup. */
    private boolean isFollowedByWords(int position) {
        Matcher rest = Markup.REST_OF_LINE.matcher(text).region(position, text.length());
        return rest.lookingAt() && !rest.group("next").matches("[<\\[{]?");
    }

    /** A model that repeats a call from a file, a page or the user's message is quoting it. */
    private boolean wasShown(String call) {
        if (shown == null) {
            shown = prompt.messages().stream()
                    .flatMap(TextCalls::textsGivenIn)
                    .filter(given -> Markup.FAMILIES.stream()
                            .anyMatch(family -> family.open().matcher(given).find()))
                    .map(TextCalls::bare)
                    .toList();
        }
        String wanted = bare(call);
        return shown.stream().anyMatch(given -> given.contains(wanted));
    }

    private static Stream<String> textsGivenIn(Message message) {
        if (message instanceof Message.ToolResult result) {
            return Stream.of(withoutLineNumbers(result.text()));
        }
        return message instanceof Message.User user
                ? user.texts().stream().map(TextCalls::withoutLineNumbers)
                : Stream.of();
    }

    private static String withoutLineNumbers(String text) {
        return text.replaceAll("(?m)^ *+\\d++\\t", "");
    }

    private static String bare(String text) {
        return text.replaceAll("\\s+", "");
    }

    private static boolean hasRemains(String text) {
        Quotation quotation = new Quotation(text);
        return Markup.REMAINS.matcher(text).results().anyMatch(remains -> !quotation.covers(remains.start()));
    }

    /** A call with more thinking after it was only a draft. */
    private boolean endsWithItsCalls() {
        return prose.stream().skip(1).allMatch(String::isBlank);
    }

    private List<Part> partsInPlaceOf(Message.Assistant message, boolean inThinking) {
        String rest = prose.stream()
                .map(String::strip)
                .filter(words -> !words.isEmpty())
                .collect(Collectors.joining("\n\n"));
        List<Part> parts = new ArrayList<>(message.all(Part.Reasoning.class));
        if (inThinking && parts.size() == 1) {
            parts.set(0, new Part.Reasoning(rest, ((Part.Reasoning) parts.get(0)).payload()));
        } else if (!inThinking && !rest.isEmpty()) {
            parts.add(new Part.Text(rest));
        }
        parts.addAll(calls);
        return parts;
    }

    private static String withoutWrappers(String text) {
        return Markup.WRAPPER.matcher(text).replaceAll("");
    }
}
