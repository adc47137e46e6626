package dev.wick.provider;

import dev.wick.base.Json;
import dev.wick.config.Backend;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.stream.Collectors;

/** A failure as a server reported it, in a response's status or inside a stream. */
public final class ApiError extends Exception {
    private static final long serialVersionUID = 1L;
    private static final int MAX_LENGTH = 400;
    /** Further on, a message may repeat the request, whose words prove nothing. */
    private static final int MAX_SEARCHED = 2000;

    private static final Map<String, Integer> STATUS_BY_TYPE = Map.of(
            "invalid_request_error",
            400,
            "invalid_prompt",
            400,
            "authentication_error",
            401,
            "billing_error",
            402,
            "permission_error",
            403,
            "not_found_error",
            404,
            "request_too_large",
            413,
            "rate_limit_error",
            429,
            "rate_limit_exceeded",
            429,
            "overloaded_error",
            529);

    private final int status;
    private final String codes;

    private final transient Json fields;

    public ApiError(int status, String codes, String message) {
        this(status, codes, message, Json.ABSENT);
    }

    private ApiError(int status, String codes, String message, Json fields) {
        super(message);
        this.fields = fields;
        this.status = status;
        this.codes = codes;
    }

    /** Reads any vendor's error body. {@code httpStatus} is 200 for an error inside a stream. */
    public static ApiError from(int httpStatus, Json body, String fallbackText) {
        Json outer = body.isArray() ? body.first() : body;
        Json error = outer.get("error").or(outer.get("base_resp")).or(outer);
        String message = error.text(error.get("message")
                .or(error.get("status_msg"))
                .or(error.get("detail"))
                .text(fallbackText));
        String upstream = error.get("metadata").get("raw").text();
        Json code = error.get("code").or(error.get("status_code"));
        String codes = String.join(
                " ",
                error.get("type").text(),
                code.isNumber() ? code.toString() : code.text(),
                error.get("details").get("error_code").or(error.get("param")).text());
        int status = httpStatus;
        if (status == 200) {
            long number = code.asLong(0);
            int byName = STATUS_BY_TYPE.getOrDefault(
                    error.get("type").text(),
                    STATUS_BY_TYPE.getOrDefault(
                            code.text(), outer.get("base_resp").isPresent() ? 400 : 500));
            status = number >= 400 && number < 600 ? (int) number : byName;
        }
        return new ApiError(status, codes, (message + " " + upstream).strip(), error);
    }

    public int status() {
        return status;
    }

    /** The status, type, code, parameter and message in lower case, to be searched for known wordings. */
    public String wording() {
        return status + " " + codes.toLowerCase(Locale.ROOT) + " " + words();
    }

    /** The start of the message, on one line in lower case. */
    public String words() {
        String message = String.valueOf(getMessage());
        return message.substring(0, Math.min(message.length(), MAX_SEARCHED))
                .replace('\n', ' ')
                .toLowerCase(Locale.ROOT);
    }

    /** A field of the error's body. */
    public Json field(String name) {
        return fields.get(name);
    }

    /** The wait that the body asks for, or zero. Gemini sends no header for it. */
    public Duration requestedWait() {
        String details = field("details").items().stream()
                .map(detail -> "retry in " + detail.get("retryDelay").text())
                .collect(Collectors.joining(" "));
        Matcher wait = Wordings.pattern(Wordings.ALL.get("wait")).matcher(details + " " + words());
        if (!wait.find()) {
            return Duration.ZERO;
        }
        double millis =
                Double.parseDouble(wait.group("amount")) * (wait.group("unit").equals("s") ? 1000 : 1);
        return Duration.ofMillis((long) Math.ceil(millis))
                .plusMinutes(Long.parseLong(Objects.requireNonNullElse(wait.group("minutes"), "0")));
    }

    /** Empty unless a plan's window is used up, and the message or the header {@code retryAfter} says when it ends. */
    public Optional<Instant> endOfUsedUpPlan(Duration retryAfter) {
        if (!Wordings.isIn(Wordings.ALL.get("planUsedUp"), wording())) {
            return Optional.empty();
        }
        Matcher end = Wordings.pattern(Wordings.ALL.get("planEnd")).matcher(words());
        try {
            if (end.find()) {
                String zone = Objects.requireNonNullElse(
                        end.group("zone"), Wordings.ALL.get("planZone").text());
                return Optional.of(OffsetDateTime.parse(
                                end.group("date") + "T" + end.group("time") + zone.replaceFirst("z|utc", "Z"))
                        .toInstant());
            }
        } catch (DateTimeParseException noTime) {
            // The wait may be given in another way.
        }
        Duration wait = retryAfter.isZero()
                ? Duration.ofSeconds(Math.min(field("resets_in_seconds").asLong(0), Integer.MAX_VALUE))
                : retryAfter;
        return wait.isZero() ? Optional.empty() : Optional.of(Instant.now().plus(wait));
    }

    /** The server's message on one short line. It is masked before it is cut, so that no part of a key is left. */
    public String quote(Backend backend) {
        String line = backend.mask(String.valueOf(getMessage()));
        line = (line.startsWith("<") ? line.replaceAll("<[^<>]*>", " ") : line)
                .replaceAll("\\s+", " ")
                .strip();
        return line.codePointCount(0, line.length()) <= MAX_LENGTH
                ? line
                : line.substring(0, line.offsetByCodePoints(0, MAX_LENGTH)) + "…";
    }
}
