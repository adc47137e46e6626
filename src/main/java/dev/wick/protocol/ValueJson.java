package dev.wick.protocol;

import dev.wick.base.Json;
import java.util.List;

/** The stored form of the values inside events. */
public final class ValueJson {
    private ValueJson() {}

    public static Json write(Usage usage) {
        return Json.object(
                "input_tokens",
                usage.input(),
                "cache_read_tokens",
                usage.cacheRead(),
                "cache_write_tokens",
                usage.cacheWrite(),
                "output_tokens",
                usage.output(),
                "cost_usd",
                usage.dollars());
    }

    static Usage usage(Json json) {
        Json cost = json.get("cost_usd");
        return new Usage(
                json.get("input_tokens").asLong(0),
                json.get("cache_read_tokens").asLong(0),
                json.get("cache_write_tokens").asLong(0),
                json.get("output_tokens").asLong(0),
                cost.isNumber() ? cost.asDouble(0) : null);
    }

    static Json write(ToolSpec tool) {
        return Json.object("name", tool.name(), "description", tool.description(), "parameters", tool.parameters());
    }

    static ToolSpec toolSpec(Json json) {
        return new ToolSpec(json.get("name").text(), json.get("description").text(), json.get("parameters"));
    }

    static Json write(Attachment file) {
        return Json.object(
                "name",
                file.name(),
                "text",
                file.text(),
                "images",
                write(file.images()),
                "seen",
                writeSeen(file.seen()));
    }

    static Attachment attachment(Json json) {
        return new Attachment(json.get("name").text(), json.get("text").text(), images(json), seen(json));
    }

    static Json writeSeen(List<FileSeen> files) {
        if (files.isEmpty()) {
            return Json.ABSENT;
        }
        return Json.array(
                files,
                file -> Json.object(
                        "path",
                        file.path(),
                        "sha256",
                        file.hash(),
                        "from",
                        file.from(),
                        "to",
                        file.to() == FileSeen.END ? null : file.to()));
    }

    static List<FileSeen> seen(Json owner) {
        return owner.get("seen")
                .items(file -> new FileSeen(
                        file.get("path").text(),
                        file.get("sha256").text(),
                        file.get("from").asLong(1),
                        file.get("to").asLong(FileSeen.END)));
    }

    static Json write(Message.Assistant message) {
        return Json.object("origin", message.origin(), "parts", Json.array(message.parts(), ValueJson::write));
    }

    static Message.Assistant assistant(Json json) {
        return new Message.Assistant(
                json.get("origin").text(), json.get("parts").items(ValueJson::part));
    }

    static Json write(Message.ToolResult result) {
        return Json.object(
                "call_id",
                result.callId(),
                "text",
                result.text(),
                "images",
                write(result.images()),
                "failed",
                result.failed());
    }

    static Message.ToolResult toolResult(Json json) {
        return new Message.ToolResult(
                json.get("call_id").text(),
                json.get("text").text(),
                images(json),
                json.get("failed").asBoolean(false));
    }

    static Json write(Preview preview) {
        return Json.object("kind", preview.kind(), "text", preview.text());
    }

    static Preview preview(Json json) {
        return new Preview(
                json.get("kind").asEnum(Preview.Kind.TEXT), json.get("text").text());
    }

    static Json write(Question question) {
        return Json.object(
                "id",
                question.id(),
                "kind",
                question.kind(),
                "title",
                question.title(),
                "caution",
                question.caution(),
                "allowed_by",
                question.allowedBy(),
                "preview",
                write(question.preview()),
                "offers",
                question.offers(),
                "dangerous",
                question.dangerous() ? true : null,
                "asker",
                question.call().agent().equals(Entry.MAIN_AGENT)
                        ? null
                        : question.call().agent(),
                "call_id",
                question.call().id().isEmpty() ? null : question.call().id());
    }

    static Question question(Json json) {
        return new Question(
                json.get("id").text(),
                json.get("kind").asEnum(Question.Kind.APPROVAL),
                json.get("title").text(),
                json.get("caution").text(),
                json.get("allowed_by").text(),
                preview(json.get("preview")),
                json.get("offers").items(Json::text),
                json.get("dangerous").asBoolean(false),
                new Question.Call(
                        json.get("asker").text(Entry.MAIN_AGENT),
                        json.get("call_id").text()));
    }

    static Json write(FileDelta delta) {
        return Json.object("path", delta.path(), "before", delta.before(), "after", delta.after())
                .with(
                        "before_mode",
                        delta.beforeMode().isEmpty() ? null : delta.beforeMode(),
                        "after_mode",
                        delta.afterMode().isEmpty() ? null : delta.afterMode());
    }

    static FileDelta fileDelta(Json json) {
        return new FileDelta(
                json.get("path").text(),
                json.get("before").text(),
                json.get("after").text(),
                json.get("before_mode").text(),
                json.get("after_mode").text());
    }

    static Json write(Event.FilesChanged.Details d) {
        return Json.object(
                "started",
                d.started() == 0 ? null : d.started(),
                "exact",
                d.exact() ? true : null,
                "cut_short",
                d.cutShort() ? true : null,
                "sources",
                d.sources().isEmpty()
                        ? null
                        : Json.array(
                                d.sources(),
                                s -> Json.object(
                                        "path",
                                        s.path(),
                                        "fate",
                                        s.fate(),
                                        "stamp",
                                        s.stamp(),
                                        "size",
                                        s.size(),
                                        "moved_to",
                                        s.movedTo())),
                "warnings",
                d.warnings().isEmpty() ? null : d.warnings());
    }

    static Event.FilesChanged.Details details(Json j) {
        return new Event.FilesChanged.Details(
                j.get("started").asLong(0),
                j.get("exact").asBoolean(false),
                j.get("cut_short").asBoolean(false),
                j.get("sources")
                        .items(s -> new FileSource(
                                s.get("path").text(),
                                s.get("fate").asEnum(FileSource.Fate.GONE),
                                s.get("stamp").text(),
                                s.get("size").asLong(-1),
                                s.get("moved_to").text())),
                j.get("warnings").items(Json::text));
    }

    private static Json write(List<Image> images) {
        return images.isEmpty()
                ? Json.ABSENT
                : Json.array(images, image -> Json.object("media_type", image.mediaType(), "base64", image.base64()));
    }

    private static List<Image> images(Json owner) {
        return owner.get("images")
                .items(image -> new Image(
                        image.get("media_type").text(), image.get("base64").text()));
    }

    private static Json write(Part part) {
        if (part instanceof Part.Call call) {
            return Json.object(
                    "type",
                    "call",
                    "id",
                    call.id(),
                    "name",
                    call.name(),
                    "arguments",
                    call.arguments(),
                    "payload",
                    call.payload());
        }
        if (part instanceof Part.Reasoning thought) {
            return Json.object("type", "reasoning", "text", thought.text(), "payload", thought.payload());
        }
        Part.Text text = (Part.Text) part;
        return Json.object("type", "text", "text", text.text(), "payload", text.payload());
    }

    private static Part part(Json json) {
        return switch (json.get("type").text()) {
            case "call" ->
                new Part.Call(
                        json.get("id").text(),
                        json.get("name").text(),
                        json.get("arguments").text(),
                        json.get("payload"));
            case "reasoning" -> new Part.Reasoning(json.get("text").text(), json.get("payload"));
            default -> new Part.Text(json.get("text").text(), json.get("payload"));
        };
    }

    static Json write(String questionId, Answer answer) {
        Json json = Json.object("id", questionId, "choice", answer.choice(), "reason", answer.reason());
        return answer.source() == Answer.Source.UNKNOWN ? json : json.with("source", answer.source());
    }

    static Answer answer(Json json) {
        return new Answer(
                json.get("choice").asEnum(Answer.Choice.NO),
                json.get("reason").text(),
                json.get("source").asEnum(Answer.Source.UNKNOWN));
    }
}
