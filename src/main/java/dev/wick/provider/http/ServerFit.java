package dev.wick.provider.http;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.config.ModelInfo;
import dev.wick.provider.ApiError;
import dev.wick.provider.Prompt;
import dev.wick.provider.ProviderException;
import dev.wick.provider.Wordings;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** What one server has shown of its limits for one model: the window, the output limit, and fields that it refuses. */
final class ServerFit {
    /** A smaller number in an error is no size of a window or of a reply. */
    private static final long MIN_TOKENS = 1000;

    /** Nearly every server takes this output limit. */
    private static final long MODEST_OUTPUT = 8192;

    /** A request as it was sent. */
    record Sent(Prompt prompt, Json body, long promptTokens, long outputLimit) {}

    private final ModelInfo listed;
    private final Set<String> refusedFields = new HashSet<>();
    private ModelInfo model;
    private long probedWindow;
    private long largestAccepted;

    ServerFit(ModelInfo listed) {
        this.listed = listed;
        this.model = listed;
    }

    synchronized ModelInfo model() {
        return model;
    }

    /** Takes what a probe found. An answer that has not changed leaves what errors have shown since. */
    synchronized void probed(long window) {
        if (window > 0 && window != probedWindow) {
            probedWindow = window;
            model = listed.withWindow(window);
        }
    }

    synchronized void accepted(Sent sent) {
        largestAccepted = Math.max(largestAccepted, sent.promptTokens());
    }

    /** Takes back a lowering of the output limit that did not help. */
    synchronized void restoreOutput(long maxOutput) {
        model = model.withMaxOutput(maxOutput);
    }

    synchronized Json withoutRefusedFields(Json request) {
        Json rest = request;
        for (String field : refusedFields) {
            rest = without(rest, field);
        }
        return rest;
    }

    /** Learns from a refusal. If the same prompt is now worth sending again, returns what to tell the user. */
    synchronized Optional<Phrase> learn(ProviderException.Kind kind, ApiError error, Sent sent) {
        if (error.status() == 400 || error.status() == 422) {
            List<String> fields = optionalFieldsNamedIn(error, sent.body());
            if (!fields.isEmpty()) {
                refusedFields.addAll(fields);
                return Optional.of(phrase(
                        "The server refuses {0} for {1}, so wick asks without it.", Phrase.list(fields), model.id()));
            }
        }
        long lower = switch (kind) {
            case OUTPUT_REFUSED -> allowedOutput(error, sent.outputLimit());
            case OVERFLOW -> learnWindow(error, sent);
            default -> 0;
        };
        if (lower < MIN_TOKENS || lower >= sent.outputLimit()) {
            return Optional.empty();
        }
        model = model.withMaxOutput(lower);
        return Optional.of(phrase(
                "The server refused an output limit of {0} tokens, so wick asks for at most {1}.",
                sent.outputLimit(), lower));
    }

    private static List<String> optionalFieldsNamedIn(ApiError error, Json request) {
        return Wordings.ALL.get("optionalFields").items().stream()
                .filter(entry -> Wordings.isIn(entry.get("wording"), error.wording()))
                .map(entry -> entry.get("fields").items(Json::text).stream()
                        .filter(field -> !without(request, field).equals(request))
                        .toList())
                .filter(fields -> !fields.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    private static Json without(Json object, String path) {
        String[] names = path.split("\\.", 2);
        Json field = object.get(names[0]);
        return object.with(names[0], names.length > 1 && field.isObject() ? without(field, names[1]) : null);
    }

    private static long allowedOutput(ApiError error, long refused) {
        OptionalLong named = Wordings.countsIn(error.words()).stream()
                .mapToLong(Long::longValue)
                .filter(count -> count >= MIN_TOKENS && count < refused)
                .max();
        if (named.isPresent() || error.status() == 402) {
            return named.orElse(0);
        }
        return refused > MODEST_OUTPUT ? Math.max(MODEST_OUTPUT, refused / 4) : refused / 2;
    }

    /** Returns an output limit with which the same prompt may fit, or 0. */
    private long learnWindow(ApiError error, Sent sent) {
        boolean countsOutput = Wordings.isIn(Wordings.ALL.get("countsOutput"), error.words());
        boolean outputMayBeCause = countsOutput || sent.prompt().messages().size() == 1;
        long window = windowIn(error, countsOutput);
        if (window >= MIN_TOKENS) {
            model = model.withWindow(window);
            long counted = Wordings.countIn("promptSize", error.words());
            long left = model.contextWindow() - (counted > 0 ? counted : sent.promptTokens());
            long limit = left >= model.contextWindow() * 5 / 8 ? model.contextWindow() / 2 : model.contextWindow() / 4;
            return outputMayBeCause && limit <= left ? limit : 0;
        }
        if (error.status() == 413) {
            return 0; // it is about bytes
        }
        if (outputMayBeCause && sent.outputLimit() > MODEST_OUTPUT) {
            return MODEST_OUTPUT;
        }
        if (largestAccepted > 0 && sent.promptTokens() > largestAccepted) {
            // The prompt has outgrown the window, which so lies between the two sizes, plus the room for a reply.
            model = model.withWindow(Math.min(model.contextWindow(), sent.promptTokens() * 4 / 3));
        }
        return 0;
    }

    private static long windowIn(ApiError error, boolean countsOutput) {
        long named = error.field("n_ctx").asLong(Wordings.countIn("window", error.words()));
        if (named > 0
                || countsOutput
                || error.status() == 413
                || Wordings.isIn(Wordings.ALL.get("otherUnits"), error.words())) {
            return Math.min(named, Integer.MAX_VALUE);
        }
        // In unknown words, the numbers are the window and the size that passed it.
        List<Long> counts = Wordings.countsIn(error.words()).stream()
                .filter(count -> count >= 2 * MIN_TOKENS)
                .toList();
        return counts.isEmpty() || counts.size() > 2 ? 0 : Collections.min(counts);
    }
}
