package dev.wick.protocol;

import dev.wick.base.Json;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The form of commands on a session's socket. */
public final class CommandJson {
    private record Form<C extends Command>(
            String type, Class<C> kind, Function<C, Json> writer, Function<Json, C> reader) {
        Json write(Command command) {
            return writer.apply(kind.cast(command)).with("type", type);
        }
    }

    private static final List<Form<?>> FORMS = List.of(
            text("say", Command.Say.class, Command.Say::text, Command.Say::new),
            text("run_shell", Command.RunShell.class, Command.RunShell::command, Command.RunShell::new),
            text("select_model", Command.SelectModel.class, Command.SelectModel::name, Command.SelectModel::new),
            text("compact", Command.Compact.class, Command.Compact::focus, Command.Compact::new),
            text("remove_rule", Command.RemoveRule.class, Command.RemoveRule::rule, Command.RemoveRule::new),
            text("forget", Command.Forget.class, Command.Forget::memoryKey, Command.Forget::new),
            text(
                    "restart_server",
                    Command.RestartServer.class,
                    Command.RestartServer::name,
                    Command.RestartServer::new),
            text("keep_draft", Command.KeepDraft.class, Command.KeepDraft::text, Command.KeepDraft::new),
            bare("interrupt", Command.Interrupt.class, Command.Interrupt::new),
            bare("take_back", Command.TakeBack.class, Command.TakeBack::new),
            bare("undo", Command.Undo.class, Command.Undo::new),
            bare("redo", Command.Redo.class, Command.Redo::new),
            bare("warm_up", Command.WarmUp.class, Command.WarmUp::new),
            toggle("set_planning", Command.SetPlanning.class, Command.SetPlanning::on, Command.SetPlanning::new),
            toggle("mirror", Command.Mirror.class, Command.Mirror::on, Command.Mirror::new),
            new Form<>(
                    "set_mode",
                    Command.SetMode.class,
                    c -> Json.object("mode", c.mode()),
                    j -> new Command.SetMode(j.get("mode").asEnum(Mode.ASK))),
            new Form<>(
                    "respond",
                    Command.Respond.class,
                    c -> ValueJson.write(c.questionId(), c.answer()),
                    j -> new Command.Respond(j.get("id").text(), ValueJson.answer(j))),
            new Form<>(
                    "rewind",
                    Command.Rewind.class,
                    c -> Json.object("seq", c.seq(), "conversation", c.conversation(), "files", c.files()),
                    j -> new Command.Rewind(
                            j.get("seq").asLong(0),
                            j.get("conversation").asBoolean(false),
                            j.get("files").asBoolean(false))),
            new Form<>(
                    "notify",
                    Command.Notify.class,
                    c -> Json.object(
                            "level", c.notice().level(), "text", c.notice().text()),
                    j -> new Command.Notify(new Event.Noticed(
                            j.get("level").asEnum(Event.Noticed.Level.INFO),
                            j.get("text").text()))));

    private CommandJson() {}

    public static Json write(Command command) {
        return FORMS.stream()
                .filter(form -> form.kind().isInstance(command))
                .findFirst()
                .orElseThrow()
                .write(command);
    }

    /** Empty if {@code json} is no command of a known type. */
    public static Optional<Command> read(Json json) {
        return FORMS.stream()
                .filter(form -> form.type().equals(json.get("type").text()))
                .findFirst()
                .map(form -> form.reader().apply(json));
    }

    private static <C extends Command> Form<C> text(
            String type, Class<C> kind, Function<C, String> text, Function<String, C> make) {
        return new Form<>(
                type,
                kind,
                c -> Json.object("text", text.apply(c)),
                j -> make.apply(j.get("text").text()));
    }

    private static <C extends Command> Form<C> toggle(
            String type, Class<C> kind, Predicate<C> on, Function<Boolean, C> make) {
        return new Form<>(
                type,
                kind,
                c -> Json.object("on", on.test(c)),
                j -> make.apply(j.get("on").asBoolean(false)));
    }

    private static <C extends Command> Form<C> bare(String type, Class<C> kind, Supplier<C> make) {
        return new Form<>(type, kind, c -> Json.object(), j -> make.get());
    }
}
