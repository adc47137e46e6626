package dev.wick.tool.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.wick.base.Cancellation;
import dev.wick.base.HeadAndTail;
import dev.wick.base.IoErrors;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.net.HttpClients;
import dev.wick.os.Environment;
import dev.wick.tool.Output;
import dev.wick.tool.ToolException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import okhttp3.Call;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.jsoup.Jsoup;

/** One search. It follows no redirect, so the key and the query go only where the user has approved. */
final class SearchRequest {
    private static final Duration TIME_LIMIT = Duration.ofSeconds(30);
    private static final int MAX_BYTES = 5 << 20;
    private static final int MAX_RESULTS = 10;
    private static final int MAX_TEXT_BYTES = 1500;
    private static final int MAX_LINE_BYTES = 400;

    private final Environment environment;
    private final Json form;
    private final HttpUrl url;
    private final String key;

    SearchRequest(Environment environment, Json form, String url, String key) {
        this.environment = environment;
        this.form = form;
        this.url = HttpUrl.get(url);
        this.key = key;
    }

    Output send(String query, Cancellation cancellation) throws ToolException, IOException {
        Call call = HttpClients.forUrl(url, environment)
                .callTimeout(TIME_LIMIT)
                .readTimeout(TIME_LIMIT)
                .build()
                .newCall(request(query));
        Cancellation.Registration registration = cancellation.onCancel(call::cancel);
        try (registration;
                Response response = call.execute()) {
            Json answer =
                    Json.parseOrAbsent(new String(response.body().byteStream().readNBytes(MAX_BYTES), UTF_8));
            if (!response.isSuccessful()) {
                throw failure("answered with status " + response.code(), answer, adviceFor(response.code()));
            }
            return report(answer);
        } catch (InterruptedIOException e) {
            throw new ToolException(url.host() + " did not finish answering in " + TIME_LIMIT.toSeconds() + " s.");
        } catch (IOException e) {
            throw new ToolException(
                    cancellation.isCancelled()
                            ? "Interrupted by the user."
                            : "The search service at " + url.host() + " cannot be reached: "
                                    + IoErrors.describe(e).english());
        }
    }

    private Request request(String query) {
        Json fields = Json.object(form.get("queryName").text(), query).overlaidBy(form.get("send"));
        Request.Builder request =
                new Request.Builder().header("User-Agent", "wick").header("Accept", "application/json");
        if (key.isEmpty()) {
            form.get("withoutKey").fields().forEach((name, value) -> request.header(name, value.text()));
        } else if (form.get("keyHeader").isPresent()) {
            request.header(form.get("keyHeader").text(), form.get("keyPrefix").text() + key);
        } else {
            request.header("Authorization", "Bearer " + key); // for a server behind the user's own proxy
        }
        if (form.get("method").text().equals("POST")) {
            return request.url(url)
                    .post(RequestBody.create(fields.toString().getBytes(UTF_8), MediaType.get("application/json")))
                    .build();
        }
        HttpUrl.Builder address = url.newBuilder();
        fields.fields().forEach((name, value) -> address.addQueryParameter(name, value.text(value.toString())));
        return request.url(address.build()).build();
    }

    private Output report(Json answer) throws ToolException {
        Json results = field(answer, "results");
        if (!results.isArray()
                && !(answer.isObject() && form.get("mayLackResults").asBoolean(false))) {
            throw failure("gave no list of results", answer, "The user should check \"search\" in config.json.");
        }
        List<String> found = results.items().stream()
                .filter(item -> item.get("url").isText())
                .limit(MAX_RESULTS)
                .map(this::describe)
                .toList();
        return Output.done(
                found.isEmpty() ? "Nothing was found. Try other words." : String.join("\n\n", found),
                Phrase.count(found.size(), "{0} result", "{0} results"));
    }

    private String describe(Json result) {
        String date = field(result, "date").text().replaceFirst("(?s)T.*", "");
        String text = field(result, "text").text();
        if (form.get("textIsHtml").asBoolean(false)) {
            text = Jsoup.parse(HeadAndTail.cut(text, MAX_TEXT_BYTES)).text();
        }
        return Stream.of(
                        oneLine(
                                field(result, "title").text() + (date.isEmpty() ? "" : " (" + date + ")"),
                                MAX_LINE_BYTES),
                        oneLine(result.get("url").text(), MAX_TEXT_BYTES),
                        oneLine(text, MAX_TEXT_BYTES))
                .filter(line -> !line.isEmpty())
                .collect(joining("\n"));
    }

    /** The value at the first of the places that the service's entry lists under {@code name} which has one. */
    private Json field(Json value, String name) {
        for (String place : form.get(name).items(Json::text)) {
            Json found = value;
            for (String step : place.split("\\.", -1)) {
                found = found.get(step);
            }
            if (found.isArray() || !found.text().isBlank()) {
                return found;
            }
        }
        return Json.ABSENT;
    }

    private String adviceFor(int status) {
        String usual = switch (status) {
            case 401, 403 -> "The user should check the key.";
            case 429 -> "It limits how often it is asked, so try again later.";
            default -> "";
        };
        return form.get("advice").get(String.valueOf(status)).text(usual);
    }

    private ToolException failure(String what, Json answer, String advice) {
        String said = answer.get("error")
                .get("message")
                .or(answer.get("error").get("detail"))
                .or(answer.get("detail").get("error"))
                .or(answer.get("message"))
                .or(answer.get("msg"))
                .text();
        if (!key.isEmpty()) {
            said = said.replace(key, "[key]");
        }
        return new ToolException(("The search service at " + url.host() + " " + what
                        + (said.isEmpty() ? "" : ": " + oneLine(said, MAX_LINE_BYTES)) + ". " + advice)
                .strip());
    }

    private static String oneLine(String text, int maxBytes) {
        return HeadAndTail.cut(text, maxBytes).strip().replaceAll("\\s+", " ");
    }
}
