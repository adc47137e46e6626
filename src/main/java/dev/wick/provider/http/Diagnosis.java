package dev.wick.provider.http;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.IoErrors;
import dev.wick.base.IoFailure;
import dev.wick.base.Json;
import dev.wick.base.LocalClock;
import dev.wick.base.Phrase;
import dev.wick.config.ApiKey;
import dev.wick.config.Backend;
import dev.wick.provider.ApiError;
import dev.wick.provider.ProviderException;
import dev.wick.provider.ProviderException.Kind;
import dev.wick.provider.Wordings;
import java.io.EOFException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Works out what a failure means and what the user can do about it. No message holds a key. */
record Diagnosis(Backend backend, Phrase model) {
    /** {@code shouldRetry} is the server's {@code x-should-retry} header, if it sent one. */
    ProviderException of(ApiError error, Duration retryAfter, @Nullable String shouldRetry) {
        int status = error.status();
        String quote = error.quote(backend);
        Phrase cause = quote.isEmpty()
                ? phrase("{0} answered {1}", backend.name(), status)
                : phrase("{0} answered {1}: {2}", backend.name(), status, quote);
        Optional<Instant> planEnd = error.endOfUsedUpPlan(retryAfter);
        if (planEnd.isPresent()) {
            Phrase remedy = phrase(
                    "The plan is used up until {0}. Go on then, or choose another model.",
                    LocalClock.show(planEnd.get().toEpochMilli()));
            Duration left = Duration.between(Instant.now(), planEnd.get()).plusSeconds(1);
            return new ProviderException(
                    Kind.UNAVAILABLE,
                    Phrase.join("\n", List.of(cause, remedy)),
                    left.isNegative() ? Duration.ZERO : left);
        }
        Json known = firstFitting("causes", error);
        if (!known.isPresent()) {
            boolean passing = status == 408 || status == 409 || status == 429 || status >= 500;
            if (shouldRetry == null ? passing : shouldRetry.equals("true")) {
                return new ProviderException(
                        status == 429 ? Kind.RATE_LIMITED : Kind.TRANSIENT,
                        cause,
                        retryAfter.isZero() ? error.requestedWait() : retryAfter);
            }
            known = firstFitting("lastResorts", error);
        }
        String example = known.get("example").text().replace("{backend}", backend.name());
        Phrase advice = Phrase.fromData(known.get("advice"), model, backend.apiBase(), keyRemedy(), example);
        return new ProviderException(
                known.get("kind").asEnum(Kind.LASTING), Phrase.join("\n", List.of(cause, advice)), error);
    }

    private Json firstFitting(String list, ApiError error) {
        String wording = error.wording();
        String key = backend.key().map(ApiKey::value).orElse("");
        return Wordings.ALL.get(list).items().stream()
                .filter(cause -> key.startsWith(cause.get("key").text())
                        && !Wordings.isIn(cause.get("unlessAt"), backend.apiBase()))
                .filter(cause ->
                        Wordings.isIn(cause.get("wording"), wording) && !Wordings.isIn(cause.get("unless"), wording))
                .findFirst()
                .orElse(Json.ABSENT);
    }

    /** A server that has never answered is more likely the wrong address than a passing fault, except on a phone. */
    ProviderException of(IOException failure, boolean hasEverAnswered, boolean onPhone) {
        Phrase what = describe(failure);
        boolean noRoute = failure instanceof UnknownHostException
                || failure instanceof NoRouteToHostException
                || (failure + " " + failure.getCause()).matches("(?is).*(unreachable|network is down).*");
        if (hasEverAnswered ? noRoute || (onPhone && failure instanceof ConnectException) : onPhone && noRoute) {
            return new ProviderException(Kind.OFFLINE, phrase("Cannot reach {0}: {1}", backend.apiBase(), what));
        }
        if (hasEverAnswered) {
            return new ProviderException(
                    Kind.TRANSIENT, phrase("The connection to {0} failed: {1}", backend.name(), what));
        }
        Phrase cause = phrase("Cannot reach {0}: {1}", backend.apiBase(), what);
        return new ProviderException(Kind.UNREACHABLE, Phrase.join("\n", List.of(cause, remedy(failure))));
    }

    private Phrase describe(IOException failure) {
        if (failure instanceof SocketTimeoutException) {
            return phrase("it stayed silent too long");
        }
        if (failure instanceof EOFException) {
            return phrase("it hung up");
        }
        if (failure instanceof UnknownHostException) {
            return phrase("the host name is unknown");
        }
        Phrase words = IoErrors.describe(failure);
        return failure instanceof IoFailure ? words : Phrase.plain(backend.mask(words.english()));
    }

    /** A failure in wick's own words has its remedy in it. */
    private static Phrase remedy(IOException failure) {
        if (failure instanceof IoFailure) {
            return Phrase.NONE;
        }
        if (failure instanceof SSLException) {
            return phrase(
                    "Check that the server speaks https and has a certificate that Java trusts; a local one usually needs http://.");
        }
        return phrase("Check that the server is running, and the address (--api-base), the network and HTTPS_PROXY.");
    }

    private Phrase keyRemedy() {
        String variable = backend.keyVariable();
        if (backend.key().isEmpty()) {
            return variable.isEmpty()
                    ? phrase("The server wants a key: set an \"apiKeyEnv\" for this backend in config.json.")
                    : phrase("The server wants a key: set {0}.", variable);
        }
        String source = backend.key().get().source();
        return source.contains("/")
                ? phrase("Check the key in {0}. To replace it, run wick --setup.", source)
                : phrase("Check the key in {0}. To save another with wick --setup, unset that variable first.", source);
    }
}
