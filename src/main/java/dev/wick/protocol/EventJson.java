package dev.wick.protocol;

import dev.wick.base.Json;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The stored form of events, one object each. Released logs must keep opening: add fields, never rename them. */
public final class EventJson {
    private record Form<E extends Event>(
            String type, Class<E> kind, Function<E, Json> writer, Function<Json, E> reader) {
        Json write(Event event) {
            return Json.object("type", type).overlaidBy(writer.apply(kind.cast(event)));
        }
    }

    private static final List<Form<?>> FORMS = List.of(
            new Form<>(
                    "prefix_set",
                    Event.PrefixSet.class,
                    e -> Json.object("system", e.system(), "tools", Json.array(e.tools(), ValueJson::write)),
                    j -> new Event.PrefixSet(
                            j.get("system").text(), j.get("tools").items(ValueJson::toolSpec))),
            new Form<>(
                    "model_selected",
                    Event.ModelSelected.class,
                    e -> Json.object("backend", e.backend(), "model", e.model(), "context_window", e.contextWindow())
                            .with("api_base", e.apiBase().isEmpty() ? null : e.apiBase()),
                    j -> new Event.ModelSelected(
                            j.get("backend").text(),
                            j.get("api_base").text(),
                            j.get("model").text(),
                            j.get("context_window").asLong(0))),
            new Form<>(
                    "terms_set",
                    Event.TermsSet.class,
                    e -> Json.object("sandbox", e.sandboxed()),
                    j -> new Event.TermsSet(j.get("sandbox").asBoolean(true))),
            new Form<>(
                    "mode_changed",
                    Event.ModeChanged.class,
                    e -> Json.object("mode", e.mode(), "yes_to_all", e.yesToAll(), "planning", e.planning()),
                    j -> new Event.ModeChanged(
                            j.get("mode").asEnum(Mode.ASK),
                            j.get("yes_to_all").asBoolean(false),
                            j.get("planning").asBoolean(false))),
            new Form<>("turn_started", Event.TurnStarted.class, e -> Json.object(), j -> new Event.TurnStarted()),
            new Form<>(
                    "agent_started",
                    Event.AgentStarted.class,
                    e -> Json.object("parent", e.parent(), "call_id", e.callId()),
                    j -> new Event.AgentStarted(
                            j.get("parent").text(), j.get("call_id").text())),
            new Form<>(
                    "user_said",
                    Event.UserSaid.class,
                    e -> Json.object("text", e.text(), "attachments", Json.array(e.attachments(), ValueJson::write)),
                    j -> new Event.UserSaid(
                            j.get("text").text(), j.get("attachments").items(ValueJson::attachment))),
            new Form<>(
                    "context_added",
                    Event.ContextAdded.class,
                    e -> Json.object("source", e.source(), "label", e.label(), "text", e.text()),
                    j -> new Event.ContextAdded(
                            j.get("source").asEnum(Event.ContextAdded.Source.SHELL),
                            j.get("label").text(),
                            j.get("text").text())),
            new Form<>(
                    "queue_changed",
                    Event.QueueChanged.class,
                    e -> Json.object("waiting", e.waiting(), "returned", e.returned()),
                    j -> new Event.QueueChanged(
                            j.get("waiting").items(Json::text),
                            j.get("returned").items(Json::text))),
            new Form<>(
                    "replied",
                    Event.Replied.class,
                    e -> ValueJson.write(e.message())
                            .with("stop", e.stop(), "usage", ValueJson.write(e.usage()), "follows", e.follows()),
                    j -> new Event.Replied(
                            ValueJson.assistant(j),
                            j.get("stop").asEnum(Stop.COMPLETE),
                            ValueJson.usage(j.get("usage")),
                            j.get("follows").asLong(0))),
            new Form<>(
                    "tool_called",
                    Event.ToolCalled.class,
                    e -> Json.object(
                            "call_id",
                            e.callId(),
                            "name",
                            e.name(),
                            "subject",
                            e.subject(),
                            "preview",
                            ValueJson.write(e.preview())),
                    j -> new Event.ToolCalled(
                            j.get("call_id").text(),
                            j.get("name").text(),
                            j.get("subject").text(),
                            ValueJson.preview(j.get("preview")))),
            new Form<>(
                    "tool_started",
                    Event.ToolStarted.class,
                    e -> Json.object("call_id", e.callId(), "approved_by", e.approvedBy(), "parallel", e.parallel())
                            .with("recorded", e.recorded() ? true : null),
                    j -> new Event.ToolStarted(
                            j.get("call_id").text(),
                            j.get("approved_by").text(),
                            j.get("parallel").asBoolean(false),
                            j.get("recorded").asBoolean(false))),
            new Form<>(
                    "checkpointed",
                    Event.Checkpointed.class,
                    e -> Json.object("label", e.label()),
                    j -> new Event.Checkpointed(j.get("label").text())),
            new Form<>(
                    "files_changed",
                    Event.FilesChanged.class,
                    e -> Json.object(
                                    "cause",
                                    e.cause(),
                                    "steps",
                                    e.steps(),
                                    "changes",
                                    Json.array(e.changes(), ValueJson::write),
                                    "skipped",
                                    e.skipped())
                            .overlaidBy(ValueJson.write(e.details())),
                    j -> new Event.FilesChanged(
                            j.get("cause").asEnum(Event.FilesChanged.Cause.CALL),
                            j.get("steps").items(step -> step.asLong(0)),
                            j.get("changes").items(ValueJson::fileDelta),
                            j.get("skipped").items(Json::text),
                            ValueJson.details(j))),
            new Form<>(
                    "reversal_started",
                    Event.ReversalStarted.class,
                    e -> Json.object("cause", e.cause(), "changes", Json.array(e.changes(), ValueJson::write)),
                    j -> new Event.ReversalStarted(
                            j.get("cause").asEnum(Event.FilesChanged.Cause.UNDO),
                            j.get("changes").items(ValueJson::fileDelta))),
            new Form<>(
                    "rewound",
                    Event.Rewound.class,
                    e -> Json.object("to", e.to()),
                    j -> new Event.Rewound(j.get("to").asLong(Long.MAX_VALUE))),
            new Form<>(
                    "relayed",
                    Event.Relayed.class,
                    e -> Json.object("action", e.action(), "text", e.text()),
                    j -> new Event.Relayed(
                            j.get("action").asEnum(Event.Relayed.Action.NOTIFY),
                            j.get("text").text())),
            new Form<>(
                    "tool_finished",
                    Event.ToolFinished.class,
                    e -> ValueJson.write(e.result())
                            .with(
                                    "status",
                                    e.status(),
                                    "brief",
                                    e.brief(),
                                    "millis",
                                    e.millis(),
                                    "seen",
                                    ValueJson.writeSeen(e.seen())),
                    j -> new Event.ToolFinished(
                            ValueJson.toolResult(j),
                            j.get("status").asEnum(Event.ToolFinished.Status.FAILED),
                            j.get("brief").text(),
                            j.get("millis").asLong(0),
                            ValueJson.seen(j))),
            new Form<>(
                    "asked",
                    Event.Asked.class,
                    e -> ValueJson.write(e.question()),
                    j -> new Event.Asked(ValueJson.question(j))),
            new Form<>(
                    "answered",
                    Event.Answered.class,
                    e -> ValueJson.write(e.questionId(), e.answer()),
                    j -> new Event.Answered(j.get("id").text(), ValueJson.answer(j))),
            new Form<>(
                    "noticed",
                    Event.Noticed.class,
                    e -> Json.object("level", e.level(), "text", e.text()),
                    j -> new Event.Noticed(
                            j.get("level").asEnum(Event.Noticed.Level.INFO),
                            j.get("text").text())),
            new Form<>(
                    "compacted",
                    Event.Compacted.class,
                    e -> Json.object(
                            "summary",
                            e.summary(),
                            "keep_from",
                            e.keepFrom(),
                            "tokens_left",
                            e.tokensLeft(),
                            "usage",
                            ValueJson.write(e.usage())),
                    j -> new Event.Compacted(
                            j.get("summary").text(),
                            j.get("keep_from").asLong(0),
                            j.get("tokens_left").asLong(0),
                            ValueJson.usage(j.get("usage")))),
            new Form<>(
                    "turn_ended",
                    Event.TurnEnded.class,
                    e -> Json.object("outcome", e.outcome(), "message", e.message()),
                    j -> new Event.TurnEnded(
                            j.get("outcome").asEnum(Event.TurnEnded.Outcome.FAILED),
                            j.get("message").text())));

    private EventJson() {}

    public static Json write(Entry entry) {
        Form<?> form = FORMS.stream()
                .filter(f -> f.kind().isInstance(entry.event()))
                .findFirst()
                .orElseThrow();
        return Json.object("seq", entry.seq(), "time", entry.time(), "agent", entry.agent())
                .overlaidBy(form.write(entry.event()));
    }

    /** Empty if {@code json} is not a numbered event of a known type. */
    public static Optional<Entry> read(Json json) {
        long seq = json.get("seq").asLong(0);
        String type = json.get("type").text();
        for (Form<?> form : FORMS) {
            if (seq > 0 && form.type().equals(type)) {
                String agent = json.get("agent").text(Entry.MAIN_AGENT);
                return Optional.of(new Entry(
                        seq, json.get("time").asLong(0), agent, form.reader().apply(json)));
            }
        }
        return Optional.empty();
    }
}
