package dev.wick.provider;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.IoErrors;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.config.Backend;
import dev.wick.provider.ProviderException.Kind;
import java.io.EOFException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.time.Duration;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Works out what a failure means and what the user can do about it. No message holds a key. */
record Diagnosis(Backend backend, String model) {
    /** {@code shouldRetry} is the server's {@code x-should-retry} header, if it sent one. */
    ProviderException of(ApiError error, Duration retryAfter, @Nullable String shouldRetry) {
        int status = error.status();
        String quote = error.quote(backend);
        String cause = backend.name() + " answered " + status + (quote.isEmpty() ? "" : ": " + quote);
        Json known = firstFitting("causes", error);
        if (!known.isPresent()) {
            boolean passing = status == 408 || status == 409 || status == 429 || status >= 500;
            if (shouldRetry == null ? passing : shouldRetry.equals("true")) {
                return new ProviderException(
                        Kind.TRANSIENT, Phrase.todo(cause), retryAfter.isZero() ? error.requestedWait() : retryAfter);
            }
            known = firstFitting("lastResorts", error);
        }
        String advice = known.get("advice")
                .text()
                .replace("{key}", keyRemedy())
                .replace("{backend}", backend.name())
                .replace("{address}", backend.apiBase())
                .replace("{model}", model);
        return new ProviderException(
                known.get("kind").asEnum(Kind.LASTING),
                Phrase.todo(advice.isEmpty() ? cause : cause + "\n" + advice),
                error);
    }

    private static Json firstFitting(String list, ApiError error) {
        String wording = error.wording();
        return Wordings.ALL.get(list).items().stream()
                .filter(cause ->
                        Wordings.isIn(cause.get("wording"), wording) && !Wordings.isIn(cause.get("unless"), wording))
                .findFirst()
                .orElse(Json.ABSENT);
    }

    /** A server that has never answered is more likely the wrong address than a passing fault, except on a phone. */
    ProviderException of(IOException failure, boolean hasEverAnswered, boolean onPhone) {
        String what = failure instanceof SocketTimeoutException
                ? "it stayed silent too long"
                : failure instanceof EOFException
                        ? "it hung up"
                        : failure instanceof UnknownHostException
                                ? "the host name is unknown"
                                : backend.mask(IoErrors.describe(failure).todo());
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
        return lasting(
                "Cannot reach " + backend.apiBase() + ": " + what,
                failure instanceof SSLException
                        ? "Check that the server speaks https and has a certificate that Java trusts; a local one usually needs http://."
                        : "Check that the server is running, and the address (--api-base), the network and HTTPS_PROXY.");
    }

    private String keyRemedy() {
        String variable = backend.keyVariable().isEmpty()
                ? "an \"apiKeyEnv\" for this backend in config.json"
                : backend.keyVariable();
        return backend.key()
                .map(key -> "Check the key in " + key.source()
                        + (key.source().equals(variable) ? "." : ", or set " + variable + "."))
                .orElse("The server wants a key: set " + variable + ".");
    }

    private static ProviderException lasting(String cause, String remedy) {
        return new ProviderException(Kind.LASTING, Phrase.todo(cause + "\n" + remedy));
    }
}
