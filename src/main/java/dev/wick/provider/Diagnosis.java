package dev.wick.provider;

import dev.wick.base.IoErrors;
import dev.wick.config.Backend;
import dev.wick.provider.ProviderException.Kind;
import java.io.EOFException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Works out what a failure means and what the user can do about it. No message holds a key. */
record Diagnosis(Backend backend, String model) {
    private static final Pattern OUT_OF_MONEY =
            Pattern.compile("insufficient.(quota|balance|credits)|credit.balance|(spend|usage).limit|billing_error");
    private static final Pattern RATE_LIMIT = Pattern.compile("rate.?limit|too many requests");
    private static final Pattern OVERFLOW = Pattern.compile(String.join(
            "|",
            "prompt (is )?too long",
            "context.(length|window).exceeded",
            "exceeds? (the )?(available )?context (window|size|limit)",
            "maximum context length",
            "greater than the context length",
            "exceeded max context length",
            "exceeds the maximum number of tokens",
            "range of input length",
            "exceeded model token limit",
            "prompt exceeds max length",
            "exceed_context_size",
            "context size has been exceeded",
            "^\\S* 1261 "));
    private static final Pattern STALE_REASONING = Pattern.compile(
            "invalid `?signature`? in `?thinking|blocks in the latest assistant message cannot be modified|invalid_encrypted_content");
    private static final Pattern NO_IMAGES = Pattern.compile("image|vision|multi.?modal|only 'text' content");
    private static final Pattern NO_SUCH_MODEL = Pattern.compile(
            "model_not_found|model.{0,80}(not found|not exist)|(invalid|unknown|no such|not a valid|supported api) model");

    /** {@code shouldRetry} is the server's {@code x-should-retry} header, if it sent one. */
    ProviderException of(ApiError error, Duration retryAfter, @Nullable String shouldRetry) {
        int status = error.status();
        String wording = error.wording();
        String quote = error.quote(backend);
        String cause = backend.name() + " answered " + status + (quote.isEmpty() ? "" : ": " + quote);
        if (status == 402 || OUT_OF_MONEY.matcher(wording).find()) {
            return lasting(cause, "Add credit to the account or raise its spending limit, then try again.");
        }
        if (status == 401) {
            return lasting(cause, keyRemedy());
        }
        if (status == 413
                || (status != 429
                        && !RATE_LIMIT.matcher(wording).find()
                        && OVERFLOW.matcher(wording).find())) {
            return new ProviderException(Kind.OVERFLOW, cause);
        }
        if (STALE_REASONING.matcher(wording).find()) {
            return new ProviderException(Kind.STALE_REASONING, cause);
        }
        if (status != 429 && NO_SUCH_MODEL.matcher(wording).find()) {
            return lasting(cause, "Check the model id \"" + model + "\", and choose another with --model.");
        }
        if (status != 429 && status <= 500 && NO_IMAGES.matcher(wording).find()) {
            return new ProviderException(Kind.IMAGES_REFUSED, cause);
        }
        boolean passing = status == 408 || status == 409 || status == 429 || status >= 500;
        if (shouldRetry == null ? passing : shouldRetry.equals("true")) {
            return new ProviderException(Kind.TRANSIENT, cause, retryAfter);
        }
        return lasting(
                cause,
                switch (status) {
                    case 301, 302, 303, 307, 308 ->
                        "wick follows no redirect, so that a key goes only where you sent it. Give the final address with --api-base.";
                    case 403 -> "This key may not use " + model + " from here. " + keyRemedy();
                    case 404, 405 ->
                        "Check the model id \"" + model + "\" (--model) and the address " + backend.apiBase()
                                + " (--api-base).";
                    default ->
                        "Check that " + model
                                + " takes tools and the --think setting, or choose another model with --model.";
                });
    }

    /** A server that has never answered is more likely the wrong address than a passing fault, except on a phone. */
    ProviderException of(IOException failure, boolean hasEverAnswered, boolean onPhone) {
        String what = failure instanceof SocketTimeoutException
                ? "it stayed silent too long"
                : failure instanceof EOFException
                        ? "it hung up"
                        : failure instanceof UnknownHostException
                                ? "the host name is unknown"
                                : backend.mask(IoErrors.describe(failure));
        boolean noRoute = failure instanceof UnknownHostException
                || failure instanceof NoRouteToHostException
                || (failure + " " + failure.getCause()).matches("(?is).*(unreachable|network is down).*");
        if (hasEverAnswered ? noRoute || (onPhone && failure instanceof ConnectException) : onPhone && noRoute) {
            return new ProviderException(Kind.OFFLINE, "Cannot reach " + backend.apiBase() + ": " + what);
        }
        if (hasEverAnswered) {
            return new ProviderException(Kind.TRANSIENT, "The connection to " + backend.name() + " failed: " + what);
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
        return new ProviderException(Kind.LASTING, cause + "\n" + remedy);
    }
}
